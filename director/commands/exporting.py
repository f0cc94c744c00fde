"""What `export` and its twin for assistants do with a source file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.body.look import Look
from core.body.lookbook import DEFAULT_LOOK, find_look
from core.errors import BadInput
from core.motion.capture.importing import is_motion_file
from core.motion.performance import Performance
from core.motion.things import Set
from core.motion.world import LONE
from core.production import Production
from core.program.problems import BadProgram
from core.scene.events import Job
from core.scene.file import is_database
from core.scene.lone import perform_file
from render.export import formats


@dataclass(frozen=True)
class Footage:
    performances: Sequence[Performance]
    names: Mapping[str, str]
    warnings: Sequence[str] = ()


def check_target(output: Path) -> None:
    """Refuse at once an export that is sure to fail, or that would destroy a scene."""
    formats.check_target(output)
    if is_database(output):
        raise BadInput(f"{output} is a scene, and an export would overwrite it. Choose another name.")


def lone_footage(performance: Performance, warnings: Sequence[str] = ()) -> Footage:
    return Footage([performance], {LONE: performance.clips[LONE].body.look.name.title()}, warnings)


def footage_of(
    source: Path, look: str | Look | None, style: str | None = None, stage: Set | None = None
) -> Job[Footage]:
    """A scene's accepted moves as baked, unless a style is asked for; or a program or a motion file, now."""
    if not source.exists():
        raise BadInput(f"There is no scene or program at {source}.")
    if source.suffix.lower() == ".scene" or is_database(source):
        if stage and stage != Set():
            raise BadInput("A scene has its own set, which `director floor` changes; --set is for a program.")
        return (yield from _scene_footage(source, look, style))
    performance, report = yield from perform_file(source, find_look(look or DEFAULT_LOOK, style), stage=stage)
    if performance is None and is_motion_file(source):
        raise BadInput(f"{source}: {report.errors[0].message}")
    if performance is None:
        raise BadInput(f"{source} is neither a scene nor a sound program:\n{BadProgram(report.errors)}")
    failures = [f"{source} fails the check {name}" for name in report.failed]
    return lone_footage(performance, [*failures, *report.warnings])


def _scene_footage(source: Path, look: str | Look | None, style: str | None) -> Job[Footage]:
    with Production.open(source, read_only=True) as production:
        scene = production.scene
        if look:
            raise BadInput("A scene's people have their own looks; --look is for a program.")
        moves = [take for turn in (*production.turns(), scene.turn) for take in turn.moves]
        if not moves:
            raise BadInput(f"{source} has no accepted move yet. `director run` makes some.")
        restyled = (yield from production.restyled(style)) if style else []
        moves = [take for take, _ in restyled] or moves
        warnings = [
            f"{scene.names[take.who]}'s move in turn {take.turn} fails {', '.join(take.report.failed)}"
            for take in moves
            if take.flagged
        ]
        return Footage([each for _, each in restyled] or production.performances(), scene.names, warnings)
