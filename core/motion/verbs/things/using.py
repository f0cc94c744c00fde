"""Using a thing in the hand: drinking, smoking, phoning, reading, playing, and opening a book."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import X, about_y, about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import carried, in_other_hand, landmark, on_thing, posed, sided
from core.motion.solve.prop_tracks import OPENING_TICKS
from core.motion.tracks.figures import FIGURES, drawn_ticks
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Grasp, Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.folding import unfolded
from core.motion.verbs.things.hands import roughly, watch
from core.motion.verbs.things.lifting import portable, require_use
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S, ease
from core.world.expressions import face_of
from core.world.props import OPEN, can, prop_of
from core.world.speech import LEAD_IN_S
from core.world.things import Thing

RAISE_TICKS, LINE_TICKS, STRUM_TICKS, CHEW_TICKS = 18, 16, 6, 10
READING_TICKS, PHONING_TICKS, PLAYING_TICKS = 56, 72, 96
SHORTEST_TICKS = 16
SHARES = (0.65, 0.25, 0.65), (0.9, 0.55, 0.9)
"""Where among the captures a raise, a stay and a lowering are drawn. Ours start lower, and take longer."""
STRUM_M, STRUM_TURN = 0.035, math.radians(11)


@dataclass(frozen=True)
class Sip:
    """Something that is done by bringing a thing to the lips."""

    refusal: str
    nod_deg: float
    """How far the head tips back meanwhile."""
    face: Mapping[str, float]
    after: Mapping[str, float]
    """The face as the hand comes down."""


SIPS = {
    "drink": Sip("nobody can drink from {}", 11, {"mouthPucker": 0.45, "blink": 0.35}, {"mouthPress": 0.5}),
    "smoke": Sip(
        "{} can't be smoked",
        0,
        {"mouthPucker": 0.6, "eyeSquint": 0.5},
        {"mouthFunnel": 0.5, "mouthPucker": 0.5},
    ),
    "eat": Sip("{} can't be eaten", -3, {"jaw_open": 0.4}, {}),
}


def subject_of(sheet: GoalTracks, beat: Beat, use: str, refusal: str, name: str = "target") -> Thing:
    """What the beat names; or else what would serve: in the hand, in a pocket, or lying nearest."""
    if name in beat.args:
        require_use(thing := sheet.scenery.thing(beat.args[name]), use, refusal)
        return thing
    if found := sheet.scenery.handiest(use, sheet.footwork.station):
        return found
    raise Refusal(f"there is nothing here for that: {refusal.format('what there is')}")


def line_ends(sheet: GoalTracks, beat: Beat, begins: float) -> float:
    """When the words that go with a beat have been said, if a `say` that starts with it `begins` then."""
    if not (speech := sheet.speech) or not speech.words:
        return 0.0
    if not (says := [each for each in sheet.program.beats if each.verb == "say"]):
        return (speech.end_s - sheet.head_start_s) * TICKS_PER_S
    said, later = speech.said_within(sheet.said), sheet.program.beats[sheet.program.beats.index(beat) :]
    for say in (each for each in says if each in later):
        if (say.after, say.start or 0) == (beat.after, beat.start or 0):
            count = say.arg("words") if say is not says[-1] else None
            words = speech.words[said : speech.said_within(sheet.said + count) if count else None]
            return begins + (words[-1].end_s - words[0].start_s + LEAD_IN_S) * TICKS_PER_S if words else 0.0
    return speech.words[said - 1].end_s * TICKS_PER_S if said else 0.0


def lasting(sheet: GoalTracks, beat: Beat, start: float, usual: float) -> float:
    """When a use that goes on is over: after the beat's `dur`, or else once the line is.

    A `say` that starts with the beat waits for the use to begin.
    """
    sheet.words_wait = start
    if beat.dur is None:
        return max(start + usual, line_ends(sheet, beat, start) + 6)
    return start + max(sheet.ticks(beat.dur), SHORTEST_TICKS)


def timed(sheet: GoalTracks, verb: str, start: float) -> tuple[float, float, float]:
    """The ticks of raising, staying and lowering, drawn from what captured people take."""
    figures, shares = FIGURES["handling"], sheet.random(f"{verb} {start:.0f}").uniform(*SHARES)
    spreads = (figures["raise_s"], figures["bite_s" if verb == "eat" else "sip_s"], figures["lower_s"])
    up, stay, down = (drawn_ticks(*each) for each in zip(spreads, shares, strict=True))
    return up, stay, down


def want_touch(
    sheet: GoalTracks, name: str, point: Array, first: float, last: float, placing: Placing
) -> None:
    """Have the checker hold a thing's point to the place on the body that a placing aims at."""
    assert placing.bone
    sheet.want("use", placing.bone, math.ceil(first), math.floor(last), *point, *placing.place, thing=name)


def sip(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The mouth is busy, so the thing waits in the hand until the words are out."""
    kind, body, spoken = SIPS[beat.verb], sheet.body, line_ends(sheet, beat, start)
    thing = subject_of(sheet, beat, beat.verb, kind.refusal)
    (side, start), prop = fetch(sheet, beat, start, thing), prop_of(thing)
    use, deep = (posed(body, prop, side, pose) for pose in ("use", "deep"))
    near = replace(posed(body, prop, side, "use", np.array([0.03, -0.13, -0.1])), exact=False)
    lips = replace(use, place=landmark(body, "mouth", side))
    for _ in range(times := beat.arg("times")):
        up, stay, down = timed(sheet, beat.verb, start)
        stay = (
            stay if beat.dur is None else max(sheet.ticks(beat.dur) / times - up - down, SHORTEST_TICKS / 2)
        )
        start = max(start, spoken - up / 2)
        there, leaves = start + up, start + up + stay
        tipped = there + 0.45 * stay, leaves - 0.25 * stay
        keys = [(there - 0.3 * up, near), (there, use), *((each, deep) for each in tipped), (leaves + 1, use)]
        sheet.placings[side].append(
            Phrase(start, [*keys, (leaves + 0.35 * down, near)], leaves + down, handling=True)
        )
        nod = np.radians([-kind.nod_deg, 0, 0])
        sheet.head.append(Phrase(there - 6, [(each, nod) for each in tipped], leaves + 8))
        sheet.absent.append((start, leaves + down))
        want_touch(sheet, thing.name, sided(prop.points["lips"], side), there + 1, leaves - 1, lips)
        start = mouthful(sheet, kind, there, leaves, leaves + down)
    return start


def mouthful(sheet: GoalTracks, kind: Sip, there: float, leaves: float, down: float) -> float:
    """The face from the lips' contact on. Returns when the mouth is free."""
    face, after = face_of(kind.face), face_of(kind.after)
    if kind.after:
        keys = [(there, face), (leaves, face), ((leaves + down) / 2, after), (down, after)]
        sheet.faces.append(Phrase(there - 7, keys, down + 8))
        return down
    chewing = face_of({"jaw_open": 0.2, "mouthClose": 0.2}), face_of({"mouthPress": 0.35})
    chews = [(leaves + n * CHEW_TICKS / 2, chewing[1 - n % 2]) for n in range(7)]
    sheet.faces.append(Phrase(there - 9, [(there - 2, face), *chews], chews[-1][0] + 5))
    return max(down, chews[-1][0])


def phone(sheet: GoalTracks, beat: Beat, start: float) -> float:
    thing = subject_of(sheet, beat, "phone", "nobody can phone with {}")
    (side, start), prop, body = fetch(sheet, beat, start, thing), prop_of(thing), sheet.body
    up, _, down = timed(sheet, "phone", start)
    there, use = start + up + 4, posed(body, prop, side, "use")
    leaves = lasting(sheet, beat, there, PHONING_TICKS)
    near = replace(posed(body, prop, side, "use", np.array([0.08, -0.2, -0.16])), exact=False)
    keys = [(there - 0.35 * up, near), (there, use), (leaves, use), (leaves + 0.35 * down, near)]
    sheet.placings[side].append(Phrase(start, keys, end := leaves + down + 4, handling=True))
    tilt = np.radians([4, 0, -6 * SIGN[side]])
    sheet.head.append(Phrase(there - 10, [(there, tilt), (leaves, tilt)], leaves + 10))
    sheet.absent.append((start, end))
    ear = replace(use, place=landmark(body, "ear", side))
    want_touch(sheet, thing.name, prop.points["lips"], there + 1, leaves - 1, ear)
    return end


def read(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """A book is opened for it, and is left as it was."""
    thing = subject_of(sheet, beat, "read", "there is nothing to read on {}")
    side, start = fetch(sheet, beat, unfolded(sheet, beat, start, thing), thing)
    opens = can(thing, "open") and not sheet.scenery.is_open(thing)
    there = start + RAISE_TICKS + OPENING_TICKS * opens
    leaves = lasting(sheet, beat, there, READING_TICKS)
    page, end = _hold_up(sheet, side, thing, start, there, leaves, opens, opens)
    watch(sheet, start + 4, there + 6, page, 0.72)
    sheet.still.append((start, end))
    across = about_z(sheet.footwork.station[2]) @ X * 0.3 * max(thing.size[0], 0.07)
    for line, tick in enumerate(np.arange(there, leaves, LINE_TICKS)):
        watch(sheet, tick, min(tick + LINE_TICKS + 12, leaves + 14), page + across * (-1) ** line, 0.72)
    return end


def open_book(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """`open` and `close`, in the hands. It stays so for as long as it is held."""
    thing, opens = portable(sheet, beat.args["target"]), beat.verb == "open"
    require_use(thing, "open", "{} does not open")
    if sheet.scenery.is_open(thing) == opens:
        raise Refusal(f"{thing.words} is already {'open' if opens else 'closed'}")
    side, start = fetch(sheet, beat, start, thing)
    there = start + RAISE_TICKS + OPENING_TICKS * opens
    page, end = _hold_up(sheet, side, thing, start, there, there + 6, opens, not opens)
    watch(sheet, start + 4, end, page, 0.72)
    return end


def _hold_up(
    sheet: GoalTracks,
    side: str,
    thing: Thing,
    start: float,
    there: float,
    leaves: float,
    opens: bool,
    closes: bool,
) -> tuple[Array, float]:
    """To be read, in both hands if it is wide and the other is free. Returns where, and when it is down."""
    body, prop, scenery, other = sheet.body, prop_of(thing), sheet.scenery, OTHER[side]
    page, up, down = (
        posed(body, prop, side, "read"),
        there - OPENING_TICKS * opens,
        leaves + OPENING_TICKS * closes,
    )
    sheet.placings[side].append(
        Phrase(start, [(up, page), (down, page)], end := down + RAISE_TICKS, handling=True)
    )
    if opens:
        scenery.change(up, thing, "opens")
    if closes:
        scenery.change(leaves, thing, "closes")
    if other not in scenery.holding and not can(thing, "phone"):

        def at(opened: float) -> Placing:
            hinge, turn = prop.points["page"], about_z(SIGN[side] * OPEN * opened * can(thing, "open"))
            on_it = on_thing(body, prop, other, "main", hinge - turn @ hinge, turn)
            return in_other_hand(body, prop, other, replace(on_it, exact=opened == 1))

        wide, shares = at(1), (0.55, 0.75)
        keys = [(up + share * OPENING_TICKS, at(float(ease(share)))) for share in shares * opens]
        keys += [(there, wide), (leaves, wide)]
        keys += [
            (leaves + (1 - share) * OPENING_TICKS, at(float(ease(share)))) for share in shares[::-1] * closes
        ]
        sheet.placings[other].append(Phrase(start, keys, end, handling=True))
        sheet.grasps[other].append(Grasp(prop, "main", keys[0][0], keys[-1][0], leads=False))
    return roughly(sheet, page.place), end


def play(sheet: GoalTracks, beat: Beat, start: float) -> float:
    thing = subject_of(sheet, beat, "play", "{} can't be played")
    (side, start), prop, body = fetch(sheet, beat, start, thing), prop_of(thing), sheet.body
    if sheet.scenery.holding.get(other := OTHER[side]) != thing.name:
        raise Refusal(f"playing {thing.words} takes both hands")
    rest = on_thing(body, prop, other, "second", np.zeros(3), np.eye(3))
    strings = prop.points["strings"]

    def stroke(way: float) -> Placing:
        turn = about_y(way * STRUM_TURN) @ rest.turn
        return in_other_hand(body, prop, other, replace(rest, place=strings + way * STRUM_M * X, turn=turn))

    there = math.ceil(start + RAISE_TICKS)
    ticks = np.arange(there + STRUM_TICKS, lasting(sheet, beat, there, PLAYING_TICKS), STRUM_TICKS)
    # The first stroke of each bar is the strongest.
    strums = [
        (tick, stroke(SIGN[side] * (-1) ** n * (1 if n % 8 < 2 else 0.7))) for n, tick in enumerate(ticks)
    ]
    last = ticks[-1] + STRUM_TICKS
    keys = [(there - 2, ready := stroke(0)), (there, ready), *strums, (last, ready), (last + 2, ready)]
    sheet.placings[other].append(Phrase(start + 6, keys, end := last + 12, handling=True))
    sheet.nods += [(tick + 2, np.radians([2.5, 0, 0])) for tick in ticks[::4]]
    neck = carried(body, prop, side, "main", sheet.footwork.posture != "stand")
    hand = roughly(sheet, neck.wrist + neck.turn @ in_hand(body, prop, "main", side)[0] * 0.1)
    watch(sheet, start + 6, there + 40, hand, 0.6)
    fingertips = replace(rest, bone=f"wrist.{other}", place=body.joint(f"wrist.{other}") + rest.pivot)
    for tick in (there, last):
        want_touch(sheet, thing.name, strings, tick, tick, fingertips)
    return end
