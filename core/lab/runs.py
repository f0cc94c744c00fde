"""The ways in: a training run in a folder of its own, and the choice of an animator to score."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from core.errors import BadInput
from core.files import replacing
from core.lab.asks import Prompt
from core.lab.card import CARD, card
from core.lab.cluster import open_cluster
from core.lab.entrants import PLANNER, Entrant
from core.lab.example import Example
from core.lab.recipe import Recipe
from core.lab.training import Stage, Training
from core.models.adapters import FILES, Adapter, find_adapter, installed_folder
from core.models.download import download
from core.models.hub import read_json
from core.models.profiles import Profile
from core.progress import OnProgress, quietly

WORK = "work"
"""Within a run's folder. It can be deleted once the run is over."""


def train(
    recipe: Recipe,
    out: Path,
    prompts: Sequence[Prompt],
    own: Sequence[Example] = (),
    scheduler: str | None = None,
    on_progress: OnProgress = quietly,
) -> list[Stage]:
    """Train an adapter into `out`, or go on with the run that is there."""
    for progress in download(recipe.model):
        on_progress(progress)
    facts = {**asdict(recipe), "scenes": _digest(own), "scored prompts": _digest(prompts)}
    with open_cluster(scheduler, on_progress) as cluster, _claimed(out, facts) as work:
        stages = Training(recipe, work, own, prompts, cluster, on_progress).run(out)
        with replacing(out / CARD) as draft:
            draft.write_text(card(recipe, len(own), stages), encoding="utf-8")
    return stages


def install(adapter: Adapter) -> Path:
    """Make it the animator of its model on this machine. Returns its folder; delete that to undo this."""
    folder = installed_folder(adapter.model)
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        with replacing(folder / name) as draft:
            shutil.copyfile(adapter.folder / name, draft)
    return folder


def find_entrant(name: str | None, profile: Profile) -> Entrant:
    """`planner`, `untrained`, an adapter's folder, or with no name the profile's own animator."""
    if name == "planner":
        return PLANNER
    if name == "untrained":
        return Entrant("sketches", profile.animator)
    if name is not None and not Path(name).is_dir():
        raise BadInput(f"{name[:200]!r} is not planner, untrained, or a folder that `director train` wrote.")
    if name is None and profile.writes_programs:
        return Entrant("programs", profile.animator)
    if adapter := find_adapter(profile.animator) if name is None else Adapter.open(Path(name)):
        return Entrant.of(adapter)
    raise BadInput(f"{profile.animator} has no animator. Train one, or score `untrained` or `planner`.")


@contextmanager
def _claimed(out: Path, facts: dict[str, Any]) -> Iterator[Path]:
    """The work folder, for this run alone. Nothing that another run or a person made is overwritten."""
    work = out / WORK
    is_empty = out.is_dir() and not any(each.is_file() and each != work / "lock" for each in out.rglob("*"))
    if out.exists() and not is_empty and not (work / "run.json").exists():
        raise BadInput(f"{out} exists and holds no training run. Name a new folder.")
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            earlier = read_json(work / "run.json") or facts
            if changed := [name for name in facts if earlier.get(name) != facts[name]]:
                raise BadInput(
                    f"{out} holds a run with other {' and '.join(changed)}. "
                    "Give the same options to go on with it, or name a new folder."
                )
            with replacing(work / "run.json") as draft:
                draft.write_text(json.dumps(facts, indent=1))
            yield work
    except Timeout:
        raise BadInput(f"Another `director train` is at work in {out}.") from None


def _digest(values: Sequence[Example | Prompt]) -> str:
    return hashlib.sha256(ascii(list(values)).encode()).hexdigest()[:16]
