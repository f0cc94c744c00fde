"""How takes, moods and progress are put into words, wherever they are shown."""

from collections.abc import Mapping

from textual.content import Content

from core.program.problems import BadProgram
from core.program.schema import Beat, Program
from core.program.syntax.format import program_to_text
from core.program.syntax.parse import read_program
from core.scene.record.take import Take
from director.text.cast_colours import CastColours
from director.text.markup import joined, one_line

STATUS = {
    "pending": ("●", "$primary"),
    "accepted": ("✓", "$success"),
    "rerolled": ("↻", "$muted"),
    "rejected": ("✗", "$error"),
    "twin": ("○", "$secondary"),
}
"""Each status has a sign, so that none rests on colour."""
MOODS_SHOWN = 5
LEAST_MOOD = 0.02
MOOD_BAR_CELLS = 10


def status(take: Take) -> Content:
    if take.flagged:
        return Content.styled("⚑ accepted, fails a check", "$error")
    sign, colour = STATUS[take.status]
    return Content.styled(f"{sign} {take.status_text}", colour)


def steering(take: Take) -> Content:
    """upbeat 0.40"""
    return one_line(take.steering.text(), "$muted")


def actions(take: Take, cast_colours: CastColours) -> str:
    return ", ".join(action.english(cast_colours.names) for action in take.move.actions)


def spoken(take: Take) -> Content:
    return one_line(f"“{take.move.line}”") if take.move.line else Content.styled("(says nothing)", "$muted")


def beat_name(beat: Beat) -> str:
    """A gesture goes by its own name."""
    return str(beat.args["name"]) if beat.verb == "gesture" else beat.verb


def bar(share: float, cells: int) -> str:
    whole, half = divmod(max(round(share * cells * 2), 1), 2)
    return "━" * whole + "╸" * half


def moods(probabilities: Mapping[str, float], width: int) -> Content:
    """As many of the likeliest as fit, each with a bar."""
    ranked = sorted(probabilities.items(), key=lambda item: -item[1])[:MOODS_SHOWN]
    bars = [
        Content.assemble(
            one_line(f"{name} ", "$muted" if place else ""),
            (bar(share, MOOD_BAR_CELLS), "$secondary 60%" if place else "$secondary"),
            (f" {share:.0%}", "$muted"),
        )
        for place, (name, share) in enumerate(ranked)
        if share >= LEAST_MOOD
    ]
    while len(bars) > 1 and joined(*bars, by="   ").cell_length > width:
        bars.pop()
    return joined(*bars, by="   ")


def program_text(take: Take) -> str:
    """As the director typed it, unless a change of mood has restyled it since; else in the text form."""
    if take.program is None:
        return take.text or ""
    if take.text is not None and not (take.playable and _read(take.text) != take.program):
        return take.text
    return program_to_text(take.program)


def program_digest(take: Take) -> str:
    """For reading: the beats come before the style, whose many numbers would push them out of sight."""
    if take.program is None or not take.playable:
        return program_text(take)
    lines = program_to_text(take.program).splitlines()
    return "\n".join(sorted(lines, key=lambda line: line.startswith("style")))


def _read(text: str) -> Program | None:
    try:
        return read_program(text)
    except BadProgram:
        return None
