"""Scenes, takes and reports as the commands show them: as JSON, which assistants get too, and in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from core.body.avatar.look_fields import notes_on
from core.checks.report import Report
from core.production import Production
from core.scene.operations.stage_direction import Directed
from core.scene.record.cast import Character
from core.scene.record.migrations import FORMAT
from core.scene.record.scene import Note, Scene, Turn
from core.scene.record.take import Take
from core.scene.script import Script
from core.world.world import USUAL_ENERGY
from director.commands.common.terminal import table

_DOSED = "{} at {:g}"


def character_json(who: Character, scene: Scene) -> dict[str, Any]:
    return {
        "name": who.name,
        "look": who.look.name,
        "age_years": who.look.age_years,
        "style": who.look.style,
        **({"model": notes_on(who.look)} if who.look.avatar else {}),
        **who.steering._asdict(),
        "about": who.about,
        "secret": who.secret,
        "energy": who.energy,
        "present": who in scene.cast and who.id not in scene.outside,
        "note": scene.notes.get(who.id, ""),
    }


def turn_json(turn: Turn, names: Mapping[str, str]) -> dict[str, Any]:
    """A note's `before` is how many of the turn's moves come before it."""
    moves: list[dict[str, Any]] = []
    notes: list[dict[str, Any]] = []
    for entry in turn.entries:
        if isinstance(entry, Note):
            notes.append({"kind": entry.kind, "text": entry.english(names), "before": len(moves)})
            if entry.kind == "cut":
                cast = [names[who] for who in entry.cast]
                notes[-1] |= {"heading": entry.heading, "set": entry.set, "transition": entry.transition}
                notes[-1] |= {"cast": cast}
        else:
            moves.append(entry.to_json(names))
    return {"turn": turn.number, "moves": moves, "notes": notes}


def standing_json(scene: Scene) -> dict[str, Any]:
    """What is to be done next."""
    return {
        "branch": scene.branch,
        "turn": scene.turn.number,
        "under_review": scene.take.id if scene.take else None,
        "waiting": [scene.names[who] for who in scene.waiting],
        "can_commit": scene.can_commit,
        "script_left": scene.script_left,
    }


def scene_json(production: Production, *, takes: bool = False, last: int | None = None) -> dict[str, Any]:
    scene = production.scene
    shown = {
        "format": FORMAT,
        **vars(scene.settings),
        "cast": [character_json(each, scene) for each in scene.company],
        "turns": [turn_json(turn, scene.names) for turn in production.turns(last)],
        "open_turn": {**standing_json(scene), **turn_json(scene.turn, scene.names)},
        "branches": [{"name": each.name, "turns": each.turns} for each in production.branches()],
    }
    return {**shown, "takes": [take.to_json(scene.names) for take in production.takes()]} if takes else shown


def animation_json(take: Take) -> dict[str, Any]:
    move = take.to_json({take.who: ""})
    shown = ("sentence", "program", "program_by", "report", "unsupported", "moods")
    return {"ok": take.report.ok and bool(take.sentence.steps), **{name: move[name] for name in shown}}


def directed_json(directed: Directed, names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "moves": [take.to_json(names) for take in directed.takes],
        "unsupported": list(directed.unsupported),
    }


def cast_text(cast: Sequence[Character], script: Script | None = None) -> str:
    """A row for each character. With a script, it has the number of their lines."""
    rows = [
        [
            each.name,
            f"look {each.look.name}",
            each.steering.text(_DOSED),
            each.about,
            each.secret and f"secret: {each.secret}",
            f"energy {each.energy:g}" * (each.energy != USUAL_ENERGY),
        ]
        for each in cast
    ]
    if script:
        for row in rows:
            count = script.line_count(row[0])
            row.insert(1, f"{count} line{'s' * (count != 1)}")
    return table(rows, "  ")


def move_text(take: Take, names: Mapping[str, str]) -> str:
    move = take.move
    who = names[take.who] + move.marks + (f" → {names[move.to]}" if move.to else "")
    push = f" [{take.steering.text(_DOSED)}]" if take.push else ""
    line = f": “{move.line}”" if move.line else ""
    verdict = (
        f"checks {take.report.score:.2f}"
        if take.report.ok
        else "FAILS"
        if take.playable
        else "NEVER COMPILED"
    )
    facts = [take.actions_text(names), f"{take.seconds:.1f} s", f"by {take.program_by}", verdict]
    notes = [*(f"✗ {each}" for each in take.reasons), *(f"! {each}" for each in take.sentence.unsupported)]
    return "\n      ".join([f"  {who}{push}{line}", " · ".join(filter(None, facts)), *notes])


def scene_text(production: Production, *, takes: bool) -> Iterator[str]:
    scene = production.scene
    yield f"{scene.path.name} · {scene.settings.model} · seed {scene.settings.seed} · branch {scene.branch}"
    yield scene.settings.situation
    yield cast_text(scene.company)
    for turn in (*production.turns(), scene.turn):
        if turn.entries:
            yield f"\nTurn {turn.number}" + (" (not committed)" if turn is scene.turn else "")
        for entry in turn.entries:
            yield (
                f"  ({entry.english(scene.names)})"
                if isinstance(entry, Note)
                else move_text(entry, scene.names)
            )
    if scene.take:
        yield f"\nUnder review\n{move_text(scene.take, scene.names)}"
    if scene.script_left:
        yield f"\nLines of the script still to come: {scene.script_left}"
    for take in production.takes() if takes else ():
        yield f"\nTake {take.id} · turn {take.turn} · {take.status_text}\n{move_text(take, scene.names)}"


def report_text(title: str, report: Report) -> str:
    if report.errors:
        return "\n".join(f"{title}: {each.where}: {each.message}" for each in report.errors)
    rows = [
        (
            "✓ pass" if each.passed else "✗ FAIL",
            name,
            f"{each.value:.3g} {each.unit}",
            f"{each.relation} {each.limit:.3g}",
            "" if each.passed else ", ".join(filter(None, (f"frame {each.frame}", each.beat, each.detail))),
        )
        for name, each in report.checks.items()
    ]
    verdict = "passes" if report.ok else f"fails {', '.join(report.failed)}"
    head = f"{title}: {verdict} · score {report.score:.2f} · {report.frames} frames at {report.fps} fps"
    return "\n".join(filter(None, [head, table(rows, "  "), *(f"  ! {each}" for each in report.warnings)]))
