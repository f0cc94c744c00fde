"""Finds the beat that moves a given bone on a given frame, so that a failed check can name it."""

from collections.abc import Sequence

from core.program.schema import Beat, Program
from core.world.performance import Span
from grammars.vocabulary import GESTURES, VERBS

SETTLING_FRAMES = 24
"""How long a move may take to come out of the lean that the last one ended in."""


def responsible_beat(spans: Sequence[Span], bone: str | None, frame: int) -> str | None:
    """Of the beats under way on that frame, the latest to start among those that move that bone."""
    if bone is None:
        return None
    part = "legs"
    if "arm" in bone or bone.startswith(("wrist", "finger", "clavicle")):
        part = "arms"
    elif bone.startswith(("head", "neck", "eye", "spine")):
        part = "head"
    running = [span for span in spans if span.start <= frame <= span.end]
    latest = max(running, key=lambda span: (part in VERBS[span.verb].parts, span.start), default=None)
    return latest.beat if latest else None


def bent_spans(program: Program, spans: Sequence[Span], joined: bool) -> tuple[Span, ...]:
    """When the program bends the trunk on purpose. A key is no such excuse."""
    beats = {beat.id: beat for beat in program.beats}
    bent = [span for span in spans if _bends(beats[span.beat])]
    return (*bent, Span("", "", -SETTLING_FRAMES, SETTLING_FRAMES)) if joined else tuple(bent)


def _bends(beat: Beat) -> bool:
    if beat.verb == "gesture":
        return any("trunk" in key for key in GESTURES[beat.args["name"]]["keys"])
    if beat.verb == "pose":
        return any(
            {"trunk", "posture", "chest", "torso", "hips"} & {*key.spec, *key.set} or "knee" in str(key.spec)
            for key in beat.args["keys"]
        )
    return "trunk" in VERBS[beat.verb].parts
