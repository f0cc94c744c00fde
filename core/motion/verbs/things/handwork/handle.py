"""The `handle` verb's writer: decides where a stroke is made, and gets the body and the things ready."""

import math
from dataclasses import replace

from core.body.rotations import about_z, twist_about_z
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, facing, seen
from core.motion.verbs.feet.turn import natural_ticks, step_round
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things.fetching import fetch, seat_of, sit_again
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import bring_both_out, held, own_name, watch
from core.motion.verbs.things.handwork import sites
from core.motion.verbs.things.handwork.fitting import is_large
from core.motion.verbs.things.handwork.in_hand import work_in_hand
from core.motion.verbs.things.handwork.lying import work_at
from core.motion.verbs.things.handwork.rummaging import behind_a_hatch, in_a_pocket
from core.motion.verbs.things.handwork.strokes import STROKES, Bout, Stroke
from core.motion.verbs.things.handwork.sweeping import sweep
from core.motion.verbs.things.lifting import FLOOR, flowing, place_for, portable, set_down_at
from core.program.schema import Beat
from core.world.hatches import hatch_of
from core.world.props import can, prop_of
from core.world.things import Thing
from grammars.vocabulary.handwork import OTHERWISE

LOWEST, HIGHEST = 0.4, 0.15
"""A small thing is worked on where it lies between this share of the hips' height, and this many arm lengths
below the shoulders."""
LEFT_IN_PLACE = ("touch", "tap", "drum", "bang")
"""Nothing is taken from anyone for these."""
DONE_IN_HAND = {"light": "smoke", "type": "phone"}
"""A thing with that use is picked up for these."""
TURNS_BEYOND, SEATED_TURNS_BEYOND = math.radians(40), math.radians(115)
BROOM_M = 0.7
"""A tool that is longer than this is swept with."""


def handle(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, how, start = sheet.scenery, beat.arg("how"), bring_both_out(sheet, start)
    thing = scenery.thing(beat.args["target"]) if "target" in beat.args else None
    if thing is None and how not in OTHERWISE:
        thing = held(sheet, None)[1]
    stroke, tool = STROKES[how], _tool(sheet, beat, thing)
    is_portable = thing is not None and thing.role == "held"
    if thing and not is_portable and (not stroke.keys or how in ("turn", "clutch")):
        raise Refusal(f"{thing.words} can't be picked up")
    if "to" in beat.args and (tool or not (is_portable and stroke.alone)):
        raise Refusal("only a thing that is moved in one hand can be aimed at anyone")
    if thing and is_portable:
        return _on_a_prop(sheet, beat, start, stroke, thing, tool).absorb(sheet)
    if thing is None and how == "sweep" and (tool is None or max(tool.size) > BROOM_M):
        return sweep(sheet, beat, start, tool)
    if thing is None and how == "rummage":
        return in_a_pocket(sheet, beat, start)
    if thing and how == "rummage" and not tool and (hatch := hatch_of(scenery.world.set, thing)):
        return behind_a_hatch(sheet, beat, start, thing, hatch)
    return _where_it_is(sheet, beat, start, stroke, thing, tool).absorb(sheet)


def _tool(sheet: GoalTracks, beat: Beat, thing: Thing | None) -> Thing | None:
    """The one that is named; or else one that suits, in the hand. Any free broom will do for the floor."""
    scenery, how = sheet.scenery, beat.arg("how")
    if "tool" in beat.args:
        if (tool := portable(sheet, beat.args["tool"])) == thing:
            raise Refusal(f"{tool.words} can't be used on itself")
        if prop_of(tool).hands == 2:
            raise Refusal(f"{tool.words} takes both hands, so it is no tool")
        if not STROKES[how].keys:
            raise Refusal(f"it takes no tool to {how.replace('_', ' ')} something")
        return tool
    things = [each for each in scenery.world.set.of("held") if each != thing]
    brooms = [each for each in things if each.kind == "broom" and scenery.holder(each) in (None, scenery.who)]
    suits = [
        each
        for each in things
        if {each.kind, each.shape} & {*STROKES[how].tools} and each.name in scenery.holding.values()
    ]
    return next(iter(brooms * (how == "sweep" and thing is None) + suits), None)


def _on_a_prop(
    sheet: GoalTracks, beat: Beat, start: float, stroke: Stroke, thing: Thing, tool: Thing | None
) -> Bout:
    scenery, how, prop = sheet.scenery, beat.arg("how"), prop_of(thing)
    if how in LEFT_IN_PLACE and (holder := scenery.holder(thing)) not in (None, scenery.who):
        raise Refusal(f"{scenery.world.people[holder or ''].name or holder} has {thing.words}")
    if scenery.wearer(thing) and how in (*LEFT_IN_PLACE, "straighten", "smooth"):
        raise Refusal(f"{thing.words} is being worn")
    stroke = replace(stroke, alone=False, moves=()) if tool and stroke.alone else stroke
    if _stays_lying(sheet, beat, stroke, thing):
        return _where_it_is(sheet, beat, start, stroke, thing, tool)
    seat, sink = seat_of(sheet), _sink(sheet) if how == "wash" else None
    order = "RL" if stroke.alone else "LR"
    must_lie = not stroke.alone and how != "clutch" and (prop.is_even or stroke.where == "lying")
    if tool and not must_lie:
        _, start = fetch(sheet, beat, start, tool, is_for_use=False, keep=thing)
    side, start = fetch(sheet, beat, start, thing, order, not (must_lie or sink), keep=tool)
    if must_lie and not can(thing, "phone"):
        place, where = place_for(sheet, side, thing, None)
        is_worth_it = how in ("chop", "iron") or can_reach(sheet, side, place + prop.middle)
        if prop.is_even or (where != FLOOR and is_worth_it):
            start = flowing(start, set_down_at(sheet, beat, start, side, thing, place, where))
            return _where_it_is(sheet, beat, start, stroke, thing, tool)
    if tool:
        _, start = fetch(sheet, beat, start, tool, is_for_use=False, keep=thing)
    elif not stroke.alone and prop.hands == 1:
        start = free_up(sheet, beat, start, keep=[thing])
    towards = scenery.point(beat.args["to"]) if "to" in beat.args else None
    if sink:
        start = sites.go_to_furniture(sheet, beat, start, sink, [side])[1]
    elif towards is not None:
        start = _brought_near(sheet, beat, start, side) if how == "hold_to" else start
        start = _face(sheet, start, towards)
    else:
        start = sit_again(sheet, beat, start, seat)
    return work_in_hand(sheet, beat, start, stroke, side, thing, tool, towards)


def _brought_near(sheet: GoalTracks, beat: Beat, start: float, side: str) -> float:
    """A thing is held to another from close by. Someone seated stays so, and only holds it that way."""
    other = sheet.scenery.world.set.thing(beat.args["to"])
    if other is None or sheet.footwork.posture != "stand" or sheet.scenery.holder(other):
        return start
    if other.role != "held":
        return sites.go_to_furniture(sheet, beat, start, other, [side])[1]
    return sites.go_to_site(sheet, beat, start, sites.site_on(sheet, other), [side], other.words)


def _stays_lying(sheet: GoalTracks, beat: Beat, stroke: Stroke, thing: Thing) -> bool:
    """Whether a prop is worked on where it rests."""
    how, prop, body = beat.arg("how"), prop_of(thing), sheet.body
    if sheet.scenery.holder(thing) or sheet.scenery.container(thing):
        return False
    if how == "clutch" or (stroke.alone and how != "turn"):
        return False
    if (how == "wash" and _sink(sheet)) or can(thing, DONE_IN_HAND.get(how, "")):
        return False
    top, shoulder = _site(sheet, beat, thing).point, body.joint("upperarm01.L")[2]
    if sheet.footwork.perch and not is_large(prop) and any(can_reach(sheet, side, top) for side in "RL"):
        shoulder += sheet.footwork.shift.last[2] + HIGHEST * body.arm
    is_handy = LOWEST * body.joint("root")[2] < top[2] < shoulder - HIGHEST * body.arm
    if how == "turn":
        return bool(is_handy) and "to" in beat.args
    if prop.is_even:
        return True
    return bool(is_handy) and (stroke.where != "held" or (is_large(prop) and prop.hands == 1))


def _site(sheet: GoalTracks, beat: Beat, thing: Thing) -> sites.Site:
    site = sites.site_on(sheet, thing)
    return sites.keys_of(sheet, site) if beat.arg("how") == "type" else site


def _sink(sheet: GoalTracks) -> Thing | None:
    return next((each for each in sheet.scenery.world.set.things if each.kind == "sink"), None)


def _where_it_is(
    sheet: GoalTracks, beat: Beat, start: float, stroke: Stroke, thing: Thing | None, tool: Thing | None
) -> Bout:
    """They go there, and free their hands there, where there is most often somewhere to put things."""
    scenery, keep = sheet.scenery, [tool] if tool else []
    if tool:
        _, start = fetch(sheet, beat, start, tool, is_for_use=False)

    def hands() -> list[str]:
        return [held(sheet, tool.name)[0]] if tool else [side for side in "RL" if side not in scenery.holding]

    def arrived(start: float) -> tuple[sites.Site, float]:
        sides = hands() or ["R", "L"]
        if thing and thing.role != "held":
            return sites.go_to_furniture(sheet, beat, start, thing, sides, stroke.takes_both)
        if thing is None:
            site = sites.Site(sites.open_floor(sheet))
            return site, sites.go_to_site(sheet, beat, start, site, sides, FLOOR)
        start = sites.go_to_site(sheet, beat, start, _site(sheet, beat, thing), sides, thing.words)
        return _site(sheet, beat, thing), start

    # Only a passing touch is made with something else in the other hand.
    wanted = 1 if tool or beat.arg("how") in LEFT_IN_PLACE else 2
    if len(scenery.holding) + wanted > 2:
        start = free_up(sheet, beat, arrived(start)[1] if thing else start, wanted, keep)
    if not hands():
        raise Refusal(f"{own_name(sheet)} has no hand free")
    site, start = arrived(start)
    side = next((side for side in hands() if can_reach(sheet, side, site.point)), hands()[0])
    side = hands()[0] if sites.is_low(sheet, site) else side
    bout = work_at(sheet, beat, start, stroke, site, side, thing, tool)
    if thing and beat.arg("how") == "turn":
        _swivel(sheet, bout, thing, scenery.point(beat.args["to"]))
    return bout


def _swivel(sheet: GoalTracks, bout: Bout, thing: Thing, towards: Array) -> None:
    """Under the hand, it comes round until its front is to that point."""
    place, turn = sheet.scenery.place(thing), sheet.scenery.turn(thing)
    first, ticks = (key.ticks for key in bout.stroke.keys[:2])
    turn = about_z(facing(place, towards) - twist_about_z(turn)) @ turn
    sheet.scenery.hand_over(bout.there + first + ticks, thing, None, place, turn, flight=ticks, glides=True)
    watch(sheet, bout.there + ticks, bout.end, towards)


def _face(sheet: GoalTracks, start: float, point: Array) -> float:
    """Someone seated gets up only for what is behind them."""
    x, y, _ = seen(sheet, point)
    angle, is_up = math.atan2(x, -y), sheet.footwork.posture == "stand" and not sheet.footwork.leans_on
    if abs(angle) < (TURNS_BEYOND if is_up else SEATED_TURNS_BEYOND):
        return start
    start = change_posture(sheet.footwork, start, "stand")
    return flowing(start, step_round(sheet, start, angle, natural_ticks(angle)))
