"""The poses in which arms rest, and when they change."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, Z, about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.base.manner import choose, is_unlike
from core.motion.base.situation import Situation
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.ik import solve
from core.motion.solve.arms.kinematics import from_degrees
from core.motion.solve.arms.obstacles import ONE_FRAME, arms_overlap, at_rest
from core.motion.tracks.arm_goals import Aim, Angles, Folded, Touch
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.gestures.stances import FIST_UNDER_CHIN_M
from core.motion.verbs.postures.postures import ABOVE
from core.motion.verbs.resume import LONG_AGO
from core.world.curves import TICKS_PER_S

Arms = Mapping[str, Aim]
"""By side. An arm that is left out hangs, or lies on its thigh."""

CHANGE_TICKS, HASTY_TICKS = 20, 14
CLEAR = Angles(24, 16, -24, 84, 10, 5)
RAISED = Angles(14, 18, -12, 112, -40, 10)
"""An arm goes by the one to get round the other arm, and by the other to get over a table's edge."""
SETTLED_TICKS, SHORTEST_TICKS = 16, 48
STAYS_S = (7, 20)
PROPPED = 0.35
"""How much someone moves with a hand at their chin."""
GRAZE_M = 0.008
ELBOW_ROOM_M = 0.42
"""From the middle of the body to any furniture or person, for a pose with the elbows out."""
TABLE_INSET_M, CLEAR_OF_THINGS_M = 0.1, 0.17
TIED = ("clasped", "folded", "chin")
"""A speaker leaves these before the hands can talk."""


def _on(body: Body, spot: str, fingers: str | None = None, upper: str | None = None) -> Touch:
    found = body.spots[spot]
    return Touch(found.bone, tuple(found.place), tuple(found.normal), fingers, upper)


def _clasped(body: Body, hand: str) -> Arms:
    pelvis, thick = body.capsules["pelvis"], 2 * body.capsules["hand.L"].radius
    front = max(each.radius - each.ends[0, 1] for each in (pelvis, body.capsules["belly"]))
    height = body.joint("upperarm01.L")[2] - 0.9 * body.arm
    return {
        side: Touch(
            "spine03",
            (SIGN[side] * 0.025 * body.scale, -(front + 0.035 + thick * (side == hand)), height),
            (0, -1, 0),
            "down_across",
            "down_out",
        )
        for side in SIGN
    }


def _chin(body: Body, hand: str) -> Arms:
    chin = _on(body, "chin", "up_across", "down")
    place = tuple(np.array(chin.place) + FIST_UNDER_CHIN_M * body.scale)
    return {
        hand: Touch(chin.bone, place, chin.normal, chin.fingers, chin.upper),
        OTHER[hand]: _on(body, "belly", None, "down"),
    }


STANDING: Mapping[str, Callable[[Body, str], Arms]] = {
    "hanging": lambda body, hand: {},
    "clasped": _clasped,
    "folded": lambda body, hand: {side: Folded(side == hand) for side in SIGN},
    "on_hip": lambda body, hand: {OTHER[hand]: _on(body, f"hip.{OTHER[hand]}", "forward_down", "down_out")},
    "on_hips": lambda body, hand: {
        side: _on(body, f"hip.{side}", "forward_down", "down_out") for side in SIGN
    },
    "chin": _chin,
}
SEATED = ("hanging", "folded", "chin")
WIDE = ("on_hip", "on_hips", "folded")


@lru_cache(maxsize=256)
def _fitting(body: Body, name: str, hand: str) -> Arms | None:
    """None if this body's arms would be in its way, or in each other's."""
    arms, hanging, reaches = STANDING[name](body, hand), from_degrees(Angles())[None], []
    for side, aim in arms.items():
        around = at_rest(body, side)
        angles = solve(aim, around, hanging, ONE_FRAME, ONE_FRAME).reshape(1, -1)
        reaches.append(around.arm.reach(angles, np.zeros(2)))
        if around.depth(reaches[-1], ONE_FRAME).max() > GRAZE_M:
            return None
    return None if len(reaches) == 2 and arms_overlap(around.arm, *reaches).max() > GRAZE_M else arms


def _on_table(now: Situation, tick: float) -> Arms:
    """Each hand that has a clear place on a table or counter within easy reach."""
    sheet, at = now.sheet, np.array([tick])
    body, scenery, station = sheet.body, sheet.scenery, sheet.footwork.path.at(at)[0]
    things = [scenery.place(each)[:2] for each in scenery.world.set.of("held")]
    arms: dict[str, Aim] = {}
    for side in SIGN:
        own = body.joint(f"upperarm01.{side}") + sheet.footwork.shift.at(at)[0]
        shoulder = station * [1, 1, 0] + about_z(station[2]) @ own
        bearings = station[2] + SIGN[side] * np.radians([5, 25, 45, 65, 85])
        ways = about_z(bearings) @ -Y
        for table in scenery.world.set.of("surface"):
            top = scenery.place(table)[2] + table.size[2]
            if not 0.4 * body.arm < (below := shoulder[2] - top) < 0.9 * body.arm:
                continue
            places = shoulder + ways * np.sqrt((1.02 * body.arm) ** 2 - below**2) - below * Z
            solids = scenery.furniture.only([name == table.name for name in scenery.furniture.names])
            inside = -solids.across(places).min(axis=1)
            for thing in things:
                inside[length(places[:, :2] - thing) < CLEAR_OF_THINGS_M] = 0
            if inside.max() > TABLE_INSET_M / 3:
                place = places[np.argmax(np.minimum(inside, TABLE_INSET_M))] + 0.025 * body.scale * Z
                arms[side] = Touch(None, tuple(place), (0, 0, 1), "forward")
    return arms


def _possible(now: Situation, start: float) -> dict[str, Arms]:
    sheet, tick = now.sheet, max(start, 0)
    is_seated = now.perched[np.searchsorted(now.ticks, tick)]
    room = sheet.scenery.obstacles.clearance(sheet.footwork.path.at(np.array([tick]))[0, :2])
    names = (
        SEATED
        if is_seated
        else [name for name in STANDING if name not in WIDE or room > ELBOW_ROOM_M * sheet.body.scale]
    )
    rests = {
        name: arms for name in names if (arms := _fitting(sheet.body, name, _hand(now, name))) is not None
    }
    if is_seated and any(isinstance(aim, Touch) and not aim.bone for _, aim in sheet.footwork.arms["R"]):
        return {"hanging": {}}  # At a table, the hands lie on it already.
    if sheet.base.crossing:
        return rests
    return rests | ({"on_table": arms} if (arms := _on_table(now, tick)) else {})


def unfolding_ticks(sheet: GoalTracks) -> float:
    """How long someone who is to get down on the floor waits for their arms."""
    goes_down = any(beat.verb in ABOVE and "on" not in beat.args for beat in sheet.program.beats)
    return HASTY_TICKS * (goes_down and sheet.scenery.me.demeanour.arms in TIED)


def rest_arms(now: Situation) -> None:
    now.sheet.base.note(-np.inf, arms="hanging")
    if now.is_alone:
        return
    busy = now.trunk_busy | now.arms_busy["L"] | now.arms_busy["R"]
    windows = [
        (start, end)
        for start, end in now.windows((now.standing | now.perched) & ~busy)
        if end - max(start, 0) > SHORTEST_TICKS or (start < 0 and end > CHANGE_TICKS)
    ]
    rng = now.sheet.random("arm rests")
    if not (windows and windows[0][0] < 0) and now.was.arms != "hanging":
        arms = _possible(now, 0).get(now.was.arms, {})
        _Resting(now, now.was.arms, arms, -np.inf).leave(0, HASTY_TICKS)
    for start, end in windows:
        _fill(now, start, end, rng)
    changes = [*now.sheet.base.history["arms"], (np.inf, "")]
    propped = now.during((one[0], later[0]) for one, later in pairwise(changes) if one[1] == "chin")
    if propped.any():
        now.sheet.base.lively *= PROPPED + (1 - PROPPED) * now.eased(propped)


def _fill(now: Situation, start: float, end: float, rng: np.random.Generator) -> None:
    """A change is made once the last move's gestures have come down, and is over when the next may begin."""
    manner, rests = now.manner, _possible(now, start)
    takes = CHANGE_TICKS / min(manner.tempo, 1.1) ** 0.5

    def stay() -> float:
        return rng.uniform(*STAYS_S) * TICKS_PER_S / max(manner.restless, 0.2) ** 0.5

    name, due = "hanging", max(start, 0) + rng.uniform(12, 70)
    if start < 0:
        name = choose(rng, manner.rests, rests, name) if now.is_new else now.was.arms
        name, due = name if name in rests else "hanging", now.due("arms", stay())
        if now.speaks and name in TIED and rng.random() < 1.2 * manner.gestures:
            name, due = ("hanging", stay()) if now.is_new else (name, 0)
        elif is_unlike(manner.rests, name):
            due = min(due, now.turning)
        elif now.speaks:
            due = max(due, now.ends)
    resting = _Resting(now, name, rests[name], start, takes * (start > 0))
    now.keep(start, "arms", name, due)
    tick = max(due, start + takes, SETTLED_TICKS * (name not in TIED), 1)
    while tick + (2 if resting.name != "hanging" else 1.3) * takes < min(now.ends, end - SHORTEST_TICKS):
        if now.still[(now.ticks >= tick) & (now.ticks < tick + 2 * takes)].any():
            break
        options = [each for each in rests if not (now.speaks and (each in TIED or resting.name in TIED))]
        later, due = choose(rng, manner.rests, options, "hanging"), tick + stay()
        if later != resting.name:
            is_direct = resting.name == "hanging" or later == "hanging"
            resting.leave(tick, takes)
            resting = _Resting(now, later, rests[later], tick + takes * (not is_direct), takes)
        now.keep(tick + 0.5 * takes * (later not in TIED), "arms", later, due)
        tick = max(due, tick + 2.5 * takes)
    if end < np.inf:
        resting.leave(leaves := max(end - CHANGE_TICKS / 2, 0), CHANGE_TICKS)
        now.sheet.base.note(leaves, arms="hanging")
    else:
        resting.leave(now.ticks[-1] + 2 * takes, takes)


class _Resting:
    """Writes the way into one pose, and later the way out. The arm on top comes last and goes first."""

    def __init__(self, now: Situation, name: str, arms: Arms, start: float, takes: float = 0) -> None:
        self.name, self._arms, self._base = name, arms, now.sheet.base
        self._top = _hand(now, name) if name in TIED else None
        self._start, self._since = max(start, LONG_AGO), max(start, LONG_AGO) + max(takes, 1)
        for side, aim in arms.items():
            keys = self._base.arms[side]
            keys.append((max([self._start, *(tick + 0.5 for tick, _ in keys[-1:])]), None))
            if takes and (by := self._by(side)):
                keys += [(self._start + 0.7 * takes, by), (self._start + 1.3 * takes, aim)]
            else:
                keys.append((self._since, aim))

    def _by(self, side: str) -> Aim | None:
        return RAISED if self.name == "on_table" else CLEAR if side == self._top else None

    def leave(self, tick: float, takes: float) -> None:
        for side, aim in self._arms.items():
            keys, is_under = self._base.arms[side], self._top not in (None, side)
            leaves = max(tick + 0.25 * takes * is_under, keys[-1][0] + 1)
            keys.append((leaves, aim))
            if by := self._by(side):
                keys.append((leaves + 0.55 * takes, by))
            keys.append((leaves + takes * (1.25 if by else 1), None))
            if isinstance(aim, Touch):
                shape: Array = hand_shape("fist", 0.8) if aim.bone == "head" else hand_shape("flat", 0.5)
                self._base.fingers[side].append(
                    Phrase(self._start, [(self._since, shape), (leaves, shape)], leaves + takes)
                )


def _hand(now: Situation, name: str) -> str:
    """The one on top. A hand at the chin is on the side that the head turns to."""
    return now.manner.side if name == "chin" else now.manner.hand
