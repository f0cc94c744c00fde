"""The first pass: gives each beat its start time, and has its verb write to the `GoalTracks`."""

import math

from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.style_tracks import overrides
from core.motion.tracks.world_view import Blocked, Refusal
from core.motion.verbs.feet.flow import uses_legs
from core.motion.verbs.registry import write
from core.program.problems import BadProgram, Problem
from core.program.schema import Beat
from core.program.variants import VARIANTS
from core.world.performance import Span
from grammars.vocabulary import MAX_FRAMES


class BlockedProgram(BadProgram):
    """One of its beats is `Blocked`."""


def schedule(sheet: GoalTracks) -> tuple[Span, ...]:
    """Beats are written in the order that they start, so each finds the body as the earlier ones leave it."""
    waiting, footwork = list(sheet.program.beats), sheet.footwork
    times: dict[str, tuple[float, float]] = {}
    legs_holder, lines = None, {beat.id for beat in waiting if beat.verb == "say"}

    def due(beat: Beat) -> float:
        if beat.after is None:
            return sheet.ticks(beat.start or 0)
        return times[beat.after][1] if beat.after in times else math.inf

    while waiting:
        beat = min(waiting, key=due)
        start = due(beat)
        if start == math.inf:
            raise BadProgram([Problem(beat.id, f"it comes after {beat.after!r}, which never ends")])
        waiting.remove(beat)
        if legs := uses_legs(beat):
            is_late = sheet.frame(footwork.free_at) > sheet.frame(start)
            if legs_holder and is_late and beat.after not in lines:
                sheet.warnings.append(
                    f"{beat.id} ({beat.verb}) waits until frame {sheet.frame(footwork.free_at)}: "
                    f"the legs are busy with {legs_holder.id} ({legs_holder.verb})."
                )
            start, legs_holder = max(start, footwork.free_at), beat
        asked, sheet.variant = len(sheet.asks), VARIANTS[beat.variant or 0]
        try:
            end = write(sheet, beat, start)
        except Refusal as refusal:
            raise (BlockedProgram if isinstance(refusal, Blocked) else BadProgram)(
                [Problem(f"beats[{sheet.program.beats.index(beat)}]", f"{beat.verb}: {refusal}")]
            ) from None
        if sheet.program.clip.frames is None and sheet.frame(end) > MAX_FRAMES and beat.verb != "say":
            message = f"{beat.verb} ends at frame {sheet.frame(end)}, past the limit of {MAX_FRAMES:,} frames"
            raise BadProgram([Problem(f"beats[{sheet.program.beats.index(beat)}]", message)])
        if len(sheet.asks) > asked:
            sheet.shared.add(beat.id)
        if legs:
            footwork.free_at = end
        if values := overrides(sheet.program, beat):
            sheet.styled.append((start, end, values))
        times[beat.id] = start, end
    return tuple(_span(beat, *map(sheet.frame, times[beat.id])) for beat in sheet.program.beats)


def _span(beat: Beat, start: int, end: int) -> Span:
    args = {name: each for name, each in beat.args.items() if isinstance(each, str | int | float)}
    return Span(beat.id, beat.verb, start, end, args)
