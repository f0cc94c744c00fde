"""Taking a place by, behind, beside or between things and people, on the feet or down on the floor."""

import numpy as np

from core.body.body import Body
from core.body.collision import TRUNK
from core.body.rotations import Y, about_z, dot, length, unit, wrap
from core.body.skeleton import Array
from core.motion.solve.mannequin import Mannequin
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, setting_off, spot_near
from core.motion.verbs.feet.travel import arrive, want_place
from core.motion.verbs.places.outline import Outline, best_reachable, heading_of, is_indoors
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things.hands import bring_both_out
from core.program.schema import Beat

COVERS = {
    "stand": ((0, 0, 0.34),),
    "crouch": ((0, 0, 0.34), (0, 0.25, 0.26), (0, 0.5, 0.22), (0, -0.2, 0.26)),
    "kneel": ((0, 0, 0.34), (0, 0.25, 0.33), (0.1, 0.42, 0.2), (-0.1, -0.52, 0.18)),
    "sit": ((0, 0, 0.34), (0, 0.35, 0.24), (-0.26, -0.42, 0.24), (0.2, -0.42, 0.22)),
}
"""The circles that each posture takes up on the floor, for an adult: metres left, ahead and across."""
TURNS = {"stand": (0,), "crouch": (0, 50, -50, 90, -90), "kneel": (0, 50, -50, 90, -90)}
TURNS["sit"] = (180, 135, -135, 90, -90, 0)
"""From facing the target, the best first."""
GAPS_M = np.arange(0.3, 1.35, 0.06)
PERSONAL_M, FOLLOWING_M, BACK_M = 0.46, 0.65, 0.2
BEHIND_THE_BACK_M, CLEAR_OF_A_DOOR_M = 0.05, 1.0
WALKING_COST, TURNING_COST, ASKEW_COST = 0.12, 0.25, 1.6
"""In metres of gap: for a metre walked, a radian turned from the best, and a right angle off a side."""
HAS_A_BACK = ("counter", "desk")


def place(sheet: GoalTracks, beat: Beat, start: float) -> float:
    where, posture, scenery = beat.arg("where"), beat.arg("posture"), sheet.scenery
    start = bring_both_out(sheet, start) if posture == "sit" else start
    thing = scenery.world.set.thing(beat.args["target"])
    if thing and scenery.holder(thing) == scenery.who:
        return max(change_posture(sheet.footwork, start, posture), start + 1)
    target = Outline.of(scenery, beat.args["target"])
    if where == "between":
        spot, heading = _between(sheet, beat, target)
    else:
        spot, heading = _station(sheet, target, where, posture)
    there = arrive(sheet, beat, start, spot, heading, target.words)
    want_place(sheet, there, spot)
    end = change_posture(sheet.footwork, there, posture)
    if (
        where == "by"
        and posture in ("kneel", "crouch")
        and abs(wrap(facing(spot, target.point) - heading)) < 0.7
    ):
        sheet.glimpses.append(Glance(there, end + 12, tuple(target.point), 0.6))
    return end


def _between(sheet: GoalTracks, beat: Beat, first: Outline) -> tuple[Array, float]:
    if "and" not in beat.args:
        raise Refusal("where=between needs a second name, in `and`")
    second = Outline.of(sheet.scenery, beat.args["and"])
    line = np.linspace(first.centre, second.centre, 21)[4:-4]
    room = np.minimum(sheet.scenery.obstacles.clearance(line), PERSONAL_M)
    middle = line[np.argmax(room - 0.1 * np.abs(np.linspace(-1, 1, len(line))))]
    spot = spot_near(sheet, middle, [0.01, 0.2, 0.4, 0.6], f"{first.words} and {second.words}", stays=True)
    return spot, facing(spot, first.centre)


def _station(sheet: GoalTracks, target: Outline, where: str, posture: str) -> tuple[Array, float]:
    scenery, body, (here, obstacles) = sheet.scenery, sheet.body, setting_off(sheet)
    (edges, out), covers = target.edges(), np.multiply(COVERS[posture], body.scale)
    least = (PERSONAL_M if posture == "stand" and where != "after" else FOLLOWING_M) * bool(target.person)
    gaps, turns = GAPS_M[least <= GAPS_M], np.radians(TURNS[posture])
    if posture == "sit":
        rear = _rear_m(body) + BEHIND_THE_BACK_M
        covers = np.r_[covers, [(0, BACK_M - rear, BACK_M - 0.01)]]
        gaps, turns = (np.array([rear]), turns[:1]) if where == "against" else (gaps, turns)
    elif where == "against":
        turns = np.array([np.pi])
    spots = (edges + gaps[:, None, None] * out).reshape(-1, 3)
    outward, gaps = np.tile(heading_of(out), len(gaps)), np.repeat(gaps, len(edges))
    fits = is_indoors(scenery, spots) & (obstacles.clearance(spots) >= covers[0, 2])
    for door in scenery.world.set.of("door") if where == "against" else ():
        fits &= (
            length(np.tile(edges, (len(spots) // len(edges), 1)) - scenery.place(door)) > CLEAR_OF_A_DOOR_M
        )
    spots, outward, gaps = spots[fits], outward[fits], gaps[fits]
    headings = (outward + np.pi)[:, None] + turns
    if where == "beside" and target.person:
        headings = 0 * headings + target.person.heading - scenery.me.heading
    circles = spots[:, None, None] + (covers * [1, -1, 0]) @ about_z(headings).swapaxes(-1, -2)
    is_free = (obstacles.clearance(circles) >= covers[:, 2]).all(axis=-1)
    is_free &= is_indoors(scenery, circles, 0.05).all(axis=-1)
    costs = (gaps + WALKING_COST * length(spots[:, :2] - here))[:, None]
    costs = np.where(is_free, costs + TURNING_COST * np.abs(np.abs(turns) - abs(turns[0])), np.inf)
    askew = _askew(sheet, target, where, spots, np.isfinite(costs).any(axis=1))
    what = f"{'near' if where in ('by', 'after') else where} {target.words}"
    best = best_reachable(sheet, spots, costs.min(axis=1) + askew, what)
    return spots[best, :2], float(headings[best, costs[best].argmin()])


def _askew(sheet: GoalTracks, target: Outline, where: str, spots: Array, is_free: np.ndarray) -> Array:
    """The cost of each spot's being off to one side of where it should be."""
    scenery, ways = sheet.scenery, unit(spots - target.centre)
    owner = target.person or target.thing
    turn = about_z(owner.heading - scenery.me.heading if owner else 0.0)
    if where == "beside":
        return ASKEW_COST * np.abs(dot(ways, turn @ Y))
    if where != "behind":
        return np.zeros(len(spots))
    others = [each.place for who, each in scenery.world.people.items() if who != scenery.who and each.present]
    watcher = scenery.me.to_own([*(np.mean(others, axis=0) if others else (0, -10)), 0])
    sides = [(turn @ Y, 0.6), (unit(target.centre - watcher), 0.2)]
    if target.person:
        sides = [(turn @ Y, 0.6), (turn @ Y, 0.15)]
    elif not (target.thing and (target.thing.role == "seat" or target.thing.kind in HAS_A_BACK)):
        sides = sides[::-1]
    # What stands against a wall has no back to get to, and is put between them and the others instead.
    for way, least in sides:
        if (is_free & ((cosines := dot(ways, way)) > least)).any():
            return np.where(cosines > least, ASKEW_COST * (1 - cosines), np.inf)
    return np.full(len(spots), np.inf)


def _rear_m(body: Body) -> float:
    """From where they stood to the back of someone who has sat down on the floor."""
    change_posture(trial := Footwork(body), 0, "sit")
    posed = (figure := Mannequin(trial)).posed(np.zeros((1, 3)), figure.rest[None], {})
    return max(posed.capsule(name)[0, :, 1].max() + body.capsules[name].radius for name in (*TRUNK, "head"))
