"""The study's entry point: runs a study in its own folder, or resumes the one that is there."""

import json
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from core.base.files import replacing
from core.base.progress import OnProgress, Progress, quietly
from core.lab.jobs.cluster import open_cluster
from core.lab.jobs.run_folder import claimed, publish
from core.lab.study import report
from core.lab.study.adding_seeds import add_seeds
from core.lab.study.design import Design, Run
from core.lab.study.folder import FORMAT, MANIFEST, MOVES, PAGE, SCENES
from core.lab.study.moves import Row
from core.lab.study.remeasuring import remeasured
from core.lab.study.running import STOP, WARM, Outcome, check_action, make_run
from core.lab.study.tables import Table, tables
from core.models.messages.requests import MIN_P, TEMPERATURE
from core.models.weights.hub import read_json

_KEPT = ("rows", "setup", "failure")


@dataclass(frozen=True)
class Results:
    manifest: Mapping[str, Any]
    tables: list[Table]
    warnings: list[str]


def conduct(
    design: Design,
    out: Path,
    scheduler: str | None = None,
    on_progress: OnProgress = quietly,
    *,
    force: bool = False,
) -> Results:
    """A run is kept as soon as it is made. Its scene is never written again, so turns can be added to it.

    The design may have more seeds than the folder: only their runs are then made.
    `force` replaces a report or a table that has been edited.
    """
    if design.lines:
        check_action(design)
    with claimed(out, design.to_json(), "study", {"seeds": partial(add_seeds, design, out, force)}) as work:
        runs = {run: work / f"{run.name}.json" for run in design.runs}
        if waiting := [run for run, file in runs.items() if not _is_made(file, _scene(out, run))]:
            publish(out, {MANIFEST: json.dumps(_manifest(design), indent=1)}, force)
            for run, outcome in _made(design, waiting, scheduler, on_progress):
                if not _scene(out, run).exists():
                    _write(_scene(out, run), outcome.scene)
                _write(
                    runs[run],
                    json.dumps({"format": FORMAT} | {name: getattr(outcome, name) for name in _KEPT}),
                )
        made = {run.name: read_json(file) for run, file in runs.items()}
        for run in runs:
            if _is_old(each := made[run.name]):
                each["rows"] = remeasured(each["rows"], _scene(out, run), design.profile.writes_programs)
        # Adding seeds may have renamed a run since it was made.
        rows = [row | {"run": name} for name, each in made.items() for row in each["rows"]]
        results = _results(design, made, rows)
        files = {
            MOVES: "".join(f"{json.dumps(row)}\n" for row in rows),
            **{f"{table.name}.csv": report.csv_text(table) for table in results.tables},
            PAGE: report.page(results.tables, rows, results.manifest, results.warnings),
            MANIFEST: json.dumps(results.manifest, indent=1),
        }
        publish(out, files, force)
    return results


def _results(design: Design, made: Mapping[str, Any], rows: list[Row]) -> Results:
    setup = next(iter(made.values()))["setup"]
    others = {name: each["setup"] for name, each in made.items() if each["setup"] != setup}
    failed = {name: each["failure"] for name, each in made.items() if each["failure"]}
    warnings = [f"run {name} is left out. {failure}" for name, failure in failed.items()]
    if others:
        warnings.append(f"{len(others)} of the runs had other weights or versions: see {MANIFEST}.")
    if old := [name for name, each in made.items() if _is_old(each)]:
        warnings.append(
            f"{len(old)} of the {len(made)} runs were made by an earlier director, and have been measured "
            f"again from their scenes. A move that can't be read there has no body figures. See {MANIFEST}."
        )
    manifest = {**_manifest(design), **setup, "moves": len(rows), "failed": failed}
    manifest |= {"other_setups": others, "remeasured": old}
    return Results(manifest, tables(rows, body_only=bool(design.lines)), warnings)


def _made(
    design: Design, waiting: list[Run], scheduler: str | None, on_progress: OnProgress
) -> Iterator[tuple[Run, Outcome]]:
    total, moves = len(design.runs), (1 if design.lines else 2) * design.turns

    def tell(new: int, left: str = "") -> None:
        done = total - len(waiting) + new
        on_progress(Progress("study", f"{done * moves} of {total * moves} moves{left}", done / total))

    with open_cluster(scheduler, on_progress) as cluster, _releasing():
        if scheduler is None:
            WARM(design.profile).load(on_progress)
        began = time.monotonic()
        tell(0)
        results = cluster.each(make_run, {number: (design, run) for number, run in enumerate(waiting)})
        for new, (number, outcome) in enumerate(results, 1):
            yield waiting[number], outcome
            tell(new, f", {math.ceil((time.monotonic() - began) / new * (len(waiting) - new) / 60)} min left")


@contextmanager
def _releasing() -> Iterator[None]:
    """A run in this process that was stopped midway ends too, or the cluster would wait for it."""
    STOP.clear()
    try:
        yield
    finally:
        STOP.set()
        WARM.release()


def _manifest(design: Design) -> dict[str, Any]:
    runs = [
        {
            "condition": run.condition.name,
            "situation": run.situation,
            "seed": run.seed,
            "scene": f"{SCENES}/{run.name}.scene",
            "push": design.push(run).to_json(),
        }
        for run in design.runs
    ]
    facts = design.to_json()
    for each in facts["conditions"]:
        if each["control"] == "random":  # Each run has another direction.
            each.update(push=None, matched_to=each["push"])
    return {
        "study_format": FORMAT,
        **facts,
        "sampling": {"temperature": TEMPERATURE, "min_p": MIN_P},
        "runs": runs,
    }


def _scene(out: Path, run: Run) -> Path:
    return out / SCENES / f"{run.name}.scene"


def _is_old(made: Mapping[str, Any]) -> bool:
    return "format" not in made and bool(made["rows"])


def _is_made(file: Path, scene: Path) -> bool:
    return set(_KEPT) <= read_json(file).keys() and scene.exists()


def _write(file: Path, content: str | bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    with replacing(file) as draft:
        draft.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
