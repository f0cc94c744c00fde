"""Reserves the output folder of a long job, so that the job can resume and never overwrites another."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from core.base.errors import BadInput
from core.base.files import replacing
from core.base.outputs import writing
from core.models.weights.hub import read_json

WORK = "work"
"""Within a run's folder: all that it needs to resume."""
LEDGER = "written"
"""Within the work folder: the digests of the results, as they were written."""


@contextmanager
def claimed(
    out: Path, facts: dict[str, Any], command: str, amend: Mapping[str, Callable[[Any], None]] | None = None
) -> Iterator[Path]:
    """The work folder, for this run alone. Nothing that another run or a person made is overwritten.

    Only the facts named in `amend` may differ from the folder's. The function of one that does is given the
    earlier value, and adapts the folder or raises.
    """
    work, amend = out / WORK, amend or {}
    is_empty = out.is_dir() and not any(each.is_file() and each != work / "lock" for each in out.rglob("*"))
    if out.exists() and not is_empty and not (work / "run.json").exists():
        raise BadInput(f"{out} exists and holds no run of `director {command}`. Name a new folder.")
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{out} can't be made: {error.strerror}.") from error
    try:
        with FileLock(work / "lock", timeout=0):
            # A start that failed before it made anything binds nobody to its options.
            has_begun = any(each.name not in ("lock", "run.json", LEDGER) for each in work.iterdir())
            if not (earlier := read_json(work / "run.json") if has_begun else facts):
                raise BadInput(f"{work / 'run.json'} is damaged. Name a new folder.")
            changed = [name for name in facts if earlier.get(name) != facts[name]]
            if refused := [name for name in changed if name not in amend]:
                raise BadInput(
                    f"{out} holds a run with other {' and '.join(refused)}. "
                    "Give the same options to go on with it, or name a new folder."
                )
            for name in changed:
                amend[name](earlier.get(name))
            with replacing(work / "run.json") as draft:
                draft.write_text(json.dumps(facts, indent=1))
            yield work
    except Timeout:
        raise BadInput(f"Another `director {command}` is at work in {out}.") from None


def publish(out: Path, results: Mapping[str, str | bytes], force: bool) -> None:
    """Write results into a claimed folder, by name: all, or without `force`, none if one has been edited."""
    with writing([out / name for name in results], force, out / WORK / LEDGER) as drafts:
        for draft, content in zip(drafts, results.values(), strict=True):
            draft.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
