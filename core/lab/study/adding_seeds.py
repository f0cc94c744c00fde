"""Prepares a study's folder for more seeds, so that it ends up like one that was begun with them all."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from core.base.errors import BadInput
from core.base.outputs import check_replaceable
from core.lab.jobs.run_folder import LEDGER, WORK
from core.lab.study.design import Design
from core.lab.study.folder import MANIFEST, SCENES
from core.scene.record.writer_lock import lock_for_writing


def add_seeds(design: Design, out: Path, force: bool, earlier: object) -> None:
    """`earlier` is the list of seeds that the folder has so far. The design must keep them all.

    A run's files are named for its seed only if the study has several, so those of a lone seed are renamed.
    """
    if not (isinstance(earlier, list) and all(isinstance(each, int) for each in earlier)):
        raise BadInput(f"{out / WORK / 'run.json'} is damaged. Name a new folder.")
    if not set(earlier) <= set(design.seeds):
        every = ",".join(map(str, dict.fromkeys([*earlier, *design.seeds])))
        raise BadInput(
            f"{out} holds a run with other seeds. Seeds can be added to a study, but not taken out. "
            f"Give --seeds {every}, or name a new folder."
        )
    # The manifest lists the scenes, so they keep their names unless it can be rewritten.
    check_replaceable([out / MANIFEST], force, out / WORK / LEDGER)
    before = {
        (run.condition, run.situation, run.seed): run for run in replace(design, seeds=tuple(earlier)).runs
    }
    renames = {
        out / folder / f"{old.name}{end}": out / folder / f"{run.name}{end}"
        for run in design.runs
        if (old := before.get((run.condition, run.situation, run.seed)))
        for folder, end in ((SCENES, ".scene-journal"), (SCENES, ".scene"), (WORK, ".json"))
    }
    renames = {old: new for old, new in renames.items() if old.exists() and not new.exists()}
    with ExitStack() as locks:
        for scene in (each for each in renames if each.suffix == ".scene"):
            locks.enter_context(lock_for_writing(scene))
        for file, new in renames.items():
            file.rename(new)
