"""Containers, switches and destinations. `benchmarks/stowing.py` has many more starts."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.stowing import NAMES, acted, furnished
from core.base.errors import BadInput
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import check
from core.motion.passes import Actor
from core.motion.schedule import schedule
from core.motion.solve.arms.carrying import hands_after
from core.motion.verbs.things.lifting import spots_on
from core.program.moods import NEUTRAL
from core.program.planning.planner import plan
from core.program.schema import Program
from core.scene.operations.cut_to import _moved_to, _stayed
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import as_asked
from core.world.fittings import fitting_of
from core.world.move import Action, Move
from core.world.pockets import is_stowed
from core.world.serialize import pack, unpack
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.world import World
from render.light import LIGHTS
from render.sets.decor import pieces_of
from render.sets.worked import dimmed, switched_at, worked_in


@cache
def room(name, x=0.0, y=0.0, facing=0, holding=(), hers=()):
    bodies = {who: build_body(find_look(each.lower())) for who, each in NAMES.items()}
    places = {"a": Position(x, y, facing, holding=holding), "b": Position(1, -1.2, -120, pockets=hers)}
    world = opened(bodies, furnished(name), places)
    return replace(world, people={who: replace(each, name=NAMES[who]) for who, each in world.people.items()})


def read(world, text):
    return as_asked(Move("a", "b", None, "", (Action(text=text),)), world, NAMES)


def planned(world, text, exactly=True):
    """The first pass alone, which says what ends where."""
    sentence = read(world, text)
    assert not sentence.unsupported and (sentence.english == text or not exactly)
    sheet = Actor(plan(sentence), "a", world, dict(NEUTRAL)).sheet
    schedule(sheet)
    return sheet.scenery


def played(world, text):
    performance, troubles = acted(world, text)
    assert not troubles
    return performance


@cache
def bagged():
    return played(room("bedroom", -2.2, -1.4, -90), "puts the book in the bag, then picks up the bag")


def test_a_thing_in_a_bag_is_hidden_and_goes_with_it():
    move = bagged()
    hidden = is_stowed(move, "book")
    assert not hidden[0] and hidden[-1] and np.count_nonzero(np.diff(hidden)) == 1
    assert is_stowed(move, "keys").all() and not is_stowed(move, "bag").any()
    bag, keys = (move.things[name][:, :3] for name in ("bag", "keys"))
    assert np.ptp(bag, axis=0).max() > 0.3 and np.abs(keys - bag).max() < 0.04
    assert {name: each.by for name, each in unpack(pack(move.end), World).all_kept.items()} == {
        "keys": "bag",
        "book": "bag",
        "scarf": "wardrobe",
    }


def test_only_what_is_inside_is_spared_the_check_on_contacts():
    move = bagged()
    astray = move.things["book"].copy()
    astray[-1, :3] = move.clips["a"].posed.place("spine01")[-1]
    assert (
        "contacts"
        in check(
            replace(move, things={**move.things, "book": astray}),
            plan(read(move.start, "puts the book in the bag, then picks up the bag")),
        ).failed
    )


def test_what_is_in_a_bag_crosses_a_cut_with_it():
    for stage, _ in (_stayed(bagged().end, ["a"]), _moved_to(find_set("park"), bagged().end, ["a"])):
        assert stage.thing("keys").inside == stage.thing("book").inside == "bag"
    assert _stayed(bagged().end, ["b"])[0].thing("keys") is None


def test_a_drink_is_fetched_from_the_fridge_whose_door_swings_and_is_shut_again():
    move = played(room("kitchen", 2.3, 1.3, 150), "takes the milk out of the fridge")
    (door,) = (
        each
        for each in pieces_of(move.start.set, worked=worked_in([move], move.start.set))
        if each.name == "fridge door"
    )
    is_out, hidden = door.seen(move, ["a"]), is_stowed(move, "milk")
    assert hidden[0] and not is_out[[0, -1]].any() and is_out[hidden.argmin()]
    assert np.ptp(door.track(move)[:, 1]) > 0.25
    assert "milk" in move.end.people["a"].holding.values() and "milk" not in move.end.all_kept
    assert "milk" in planned(move.start, "gives the milk to Maya", exactly=False).hands["b"].values()


def test_a_lamp_goes_out_as_it_is_pressed_and_stays_out():
    move = played(room("living_room", -1.9, 0.4, -150), "switches off the lamp")
    stage, worked = move.start.set, worked_in([move], move.start.set)
    (pressed,) = (each.first for each in move.goals if each.kind == "grip")
    assert switched_at(move, worked, pressed - 4) == ()
    assert (dark := switched_at(move, worked, pressed + 2)) == (("lamp", False),)
    assert fitting_of(stage.thing("lamp")) in move.end.things
    assert 0.4 < dimmed(LIGHTS[stage.light], stage, dark).sky[0] / LIGHTS[stage.light].sky[0] < 0.8


@pytest.mark.parametrize(
    ("text", "name", "keeper", "height_m"),
    [
        ("puts the apple on the other chair", "apple", "other_chair", 0.46),
        ("puts the apple on the stove", "apple", None, 0.9),
        ("puts the apple by the mug", "apple", None, 0.74),
        ("puts the apple in front of Maya", "apple", None, 0),
        ("throws the apple in the sink", "apple", "sink", 0.69),
        ("hangs the apple on the door", "apple", "door", 1.38),
    ],
)
def test_a_thing_ends_where_it_is_sent(text, name, keeper, height_m):
    scenery = planned(room("kitchen", holding=("apple",)), text)
    assert not scenery.holding and getattr(scenery.kept.get(name), "by", None) == keeper
    assert scenery.place(scenery.thing(name))[2] == pytest.approx(height_m, abs=0.05)


def test_a_thing_on_a_plate_stays_in_sight_and_is_carried_with_it():
    world = room("kitchen", -2.0, 1.7, 180, holding=("apple",))
    move = played(world, "puts the apple on the frying pan, then picks up the frying pan")
    apple, plate = (move.things[name][-1, :3] for name in ("apple", "frying_pan"))
    assert not is_stowed(move, "apple").any() and plate[2] > 0.9 and np.abs(apple - plate).max() < 0.04


def test_nothing_is_put_down_inside_what_stands_on_a_table():
    sheet = Actor(Program(), "a", room("office"), dict(NEUTRAL)).sheet
    scenery, solids = sheet.scenery, sheet.scenery.furniture
    spots = spots_on(sheet, scenery.thing("desk"), scenery.thing("mug"))
    assert solids.only([name == "computer" for name in solids.names]).clearance(spots).min() > 0.04


def test_someone_takes_a_thing_from_their_pocket_to_hand_it_over():
    world = room("kitchen", hers=("phone",))
    owners = hands_after(world, planned(world, "takes the phone from Maya").handovers)
    assert list(owners.hands["a"].values()) == ["phone"] and not owners.belongings("b")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("puts the broom in the mug", "the broom does not fit in the mug"),
        ("puts the apple in the clock", "nothing goes inside the clock"),
        ("puts the apple on the clock", "nothing can be put on the clock"),
        ("puts the apple in the mug, then puts the mug in the apple", "the apple is in or on the mug"),
        ("takes the apple out of the fridge", "the apple is not in the fridge"),
        ("closes the fridge", "the fridge is shut already"),
        ("opens the clock", "the clock can't be opened"),
        ("knocks over the letter", "the letter is lying flat already"),
    ],
)
def test_what_can_t_be_done_is_reported(text, why):
    (note,) = read(room("kitchen", holding=("apple",)), text).unsupported
    assert why in note


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"kind": "keys", "inside": "safe"}, "safe"),
        ({"kind": "keys", "inside": "rug"}, "nothing goes inside the rug"),
        ({"kind": "chair", "inside": "shelf"}, "can't be picked up"),
        ({"kind": "keys", "inside": "shelf", "on": "table"}, "either `on`"),
    ],
)
def test_a_set_can_t_start_with_a_thing_where_it_would_not_go(fields, why):
    with pytest.raises(BadInput, match=why):
        with_thing(find_set("living_room"), ThingForm(at=[0, 0], **fields))


@pytest.mark.parametrize("text", ["shuts off the phone", "shuts the phone off"])
def test_to_shut_a_thing_off_is_to_switch_it_off(text):
    assert "switches off the phone" in read(room("kitchen"), text).english


@pytest.mark.parametrize("text", ["pushes the chair over", "pushes out the chair"])
def test_a_chair_that_is_pushed_another_way_is_not_pushed_in(text):
    assert "move_seat" not in [step.verb for step in read(room("living_room"), text).steps]
