"""What the command line, the desk and assistants all do to export a scene or a source file."""

import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.base.errors import BadInput, Cancel, unknown
from core.base.outputs import check_replaceable, protect_inputs
from core.body.look import Look
from core.body.lookbook import DEFAULT_LOOK, files_of_look, find_look, look_file
from core.motion.capture.files import is_motion_file, map_beside
from core.production import Production
from core.program.problems import BadProgram
from core.scene.pipeline.standalone import perform_file
from core.scene.record.database import is_database
from core.scene.record.events import Job
from core.world.performance import Performance
from core.world.set_files import read_set, set_file
from core.world.things import Set
from core.world.time_of_day import at_time
from core.world.world import LONE
from render import formats
from render.export.reel import splice
from render.film.footage import Filming, Footage
from render.voices.shelf import find_voice
from render.voices.voice import Voice, cast_voices

AUTO = "auto"
_TURNS = re.compile(r"(\d{1,9})? *(?:([-–:]|\.\.) *(\d{1,9})?)?")


def check_target(
    output: Path, filming: Filming | None = None, force: bool = False, inputs: Iterable[Path] = ()
) -> None:
    """Refuse at once an export that is sure to fail, or that would replace an input or a user's file."""
    formats.check_target(output, filming, force=True)
    # An export for each character writes only beside `output`: see `protect_beside`.
    written = [] if filming and filming.per_character else [output]
    protect_inputs(written, inputs)
    check_replaceable(written, force)


def check_scene_files(production: Production, output: Path, turns: str | None, filming: Filming) -> None:
    """Raise `WouldOverwrite` for all of the user's files that exporting these turns would replace."""
    moves = production.performances(*turns_in(production, turns))
    check_replaceable(_files_written(Footage(moves, production.scene.names), output, filming))


def protect_beside(footage: Footage, output: Path, filming: Filming, inputs: Iterable[Path]) -> None:
    """Refuse an export whose files for each character, which are named after the cast, include an input."""
    protect_inputs(_files_written(footage, output, filming), inputs)


def _files_written(footage: Footage, output: Path, filming: Filming) -> list[Path]:
    if (filming.per_character or output.suffix.lower() == ".bvh") and footage.performances:
        return formats.files_for(splice(footage.performances, footage.names), output, filming)
    return [output]


def files_read(source: Path | None = None, look: str | None = None) -> list[Path]:
    """The files behind a command's SOURCE and `--look`, whether or not they exist."""
    files = [source] if source else []
    if source and is_motion_file(source):
        files.append(map_beside(source))
    return [*files, *files_of_look(file)] if (file := look_file(look)) else files


def set_and_files(name: str, time: str | None = None) -> tuple[Set, list[Path]]:
    """The set that `--set` names, and the files that it was read from: its own and its meshes'."""
    is_file = name.lower().endswith(".toml")
    files = [Path(name).expanduser() if is_file else set_file(name)]
    return at_time(read_set(files[0], files.append), time), files


def parse_turns(text: str | None) -> tuple[int, int | None]:
    """The first and the last of `3`, `2-5`, `2-` or `-5`. None is the scene's last."""
    found = _TURNS.fullmatch((text or "").strip())
    if not found:
        raise BadInput(f"Turns are written as 3, 2-5, 2- or -5, not {(text or '')[:40]!r}.")
    first, last = int(found[1] or 1), found[3] if found[2] else found[1]
    if first < 1 or int(last or first) < first:
        raise BadInput(f"Turns count from 1, and the first comes before the last, so {text} is no range.")
    return first, int(last) if last else None


def lone_footage(performance: Performance, warnings: Iterable[str] = ()) -> Footage:
    return Footage([performance], {LONE: performance.clips[LONE].body.look.name.title()}, list(warnings))


def footage_of(
    source: Path,
    held: ExitStack,
    look: str | Look | None = None,
    style: str | None = None,
    stage: Set | None = None,
    turns: str | None = None,
) -> Job[Footage]:
    """A scene's accepted moves as baked, unless a style is asked for; or a program or a motion file, now.

    A scene's moves are read as they are used, so it stays open until `held` is closed.
    """
    if not source.exists():
        raise BadInput(f"There is no scene or program at {source}.")
    if source.suffix.lower() == ".scene" or is_database(source):
        if stage and stage != Set():
            raise BadInput(
                "A scene has its own set, which `director floor` changes; --set and --time are for a program."
            )
        production = held.enter_context(Production.open(source, read_only=True))
        if look:
            raise BadInput("A scene's people have their own looks; --look is for a program.")
        return (yield from scene_footage(production, style, turns))
    if turns:
        raise BadInput(f"{source} is no scene, so it has no turns to choose from.")
    performance, report = yield from perform_file(source, find_look(look or DEFAULT_LOOK, style), stage=stage)
    if performance is None and is_motion_file(source):
        raise BadInput(f"{source}: {report.errors[0].message}")
    if performance is None:
        raise BadInput(f"{source} is neither a scene nor a sound program:\n{BadProgram(report.errors)}")
    failures = [f"{source} fails the check {name}" for name in report.failed]
    return lone_footage(performance, [*failures, *report.warnings])


def turns_in(production: Production, turns: str | None) -> tuple[int, int]:
    """The first and the last, which the scene has."""
    scene, (first, last) = production.scene, parse_turns(turns)
    final = scene.committed + bool(scene.turn.moves)
    if not final:
        raise BadInput(f"{scene.path} has no accepted move yet. `director run` makes some.")
    if (furthest := last or first) > final:
        raise BadInput(f"{scene.path} has no turn {furthest}: its last is {final}.")
    return first, last or final


def scene_footage(
    production: Production, style: str | None = None, turns: str | None = None, cancel: Cancel = None
) -> Job[Footage]:
    scene, (first, last) = production.scene, turns_in(production, turns)
    record = [each for each in (*production.turns(), scene.turn) if first <= each.number <= last]
    moves = [take for turn in record for take in turn.moves]
    if not moves:
        raise BadInput(f"{scene.path} has no accepted move in turns {first} to {last}.")
    performances = production.performances(first, last)
    if style:
        restyled = [
            each for each in (yield from production.restyled(style, cancel)) if first <= each[0].turn <= last
        ]
        moves = [take for take, _ in restyled]
        performances = [
            replace(new, shot=old.shot, fades_out=old.fades_out, before_cut=old.before_cut)
            for (_, new), old in zip(restyled, performances, strict=True)
        ]
    warnings = [
        f"{scene.names[take.who]}'s move in turn {take.turn} fails {', '.join(take.report.failed)}"
        for take in moves
        if take.flagged
    ]
    looks, title = {each.id: each.look for each in scene.company}, scene.path.stem
    return Footage(
        performances,
        scene.names,
        warnings,
        looks,
        production.voices(),
        title,
        scene.settings.situation,
        record,
    )


def parse_voices(choices: Iterable[str], names: Mapping[str, str]) -> dict[str, str | None]:
    """Each `NAME=VOICE`, by id. None leaves it to the look. With one character, the name can be left out."""
    ids, chosen = {name.casefold(): who for who, name in names.items()}, {}
    for choice in choices:
        name, _, voice = (each.strip() for each in choice.rpartition("="))
        if not name and len(ids) > 1:
            raise BadInput(f"Say whose voice it is, as NAME=VOICE, not {choice[:60]!r}.")
        if (who := ids.get(name.casefold()) if name else next(iter(names))) is None:
            raise BadInput(unknown("character", name, names.values()))
        chosen[who] = None if voice.lower() == AUTO else str(find_voice(voice))
    return chosen


def with_voices(footage: Footage, choices: Iterable[str]) -> Footage:
    """For one export."""
    voices = {**footage.voices, **parse_voices(choices, footage.names)}
    return replace(footage, voices={who: voice for who, voice in voices.items() if voice})


def choose_voices(production: Production, choices: Iterable[str]) -> None:
    """For good."""
    for who, voice in parse_voices(
        choices, {each.id: each.name for each in production.scene.company}
    ).items():
        production.set_voice(who, voice)


def voices_of(production: Production) -> dict[str, Voice]:
    chosen = {who: Voice.parse(text) for who, text in production.voices().items()}
    return cast_voices({each.id: each.look for each in production.scene.company}, chosen)


def voices_json(production: Production) -> list[dict[str, Any]]:
    names, chosen = production.scene.names, production.voices()
    return [
        {"name": names[who], "voice": str(voice), "chosen": who in chosen}
        for who, voice in voices_of(production).items()
    ]
