"""Tables, shared seats, doors and windows. `benchmarks/furniture.py` runs the same from more starts."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.furniture import ROOM, with_open
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import check
from core.program.syntax.parse import read_program
from core.scene.staging.offers import offers
from core.scene.staging.placing import seated, waiting_outside
from core.scene.staging.stage import stage
from core.world.movables import opening
from core.world.move import Action, Move
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.world import Presence, World
from tests.core.motion.test_sets import play, refusal, shifted

AT_THE_DOOR, AT_THE_WINDOW, AT_THE_TABLE = (3.0, 0.1), (0.6, 2.6), (0.7, 0.6)


def room(place, look="sam", style="body", things=(), **more):
    me = Presence(build_body(find_look(look, style)), place, 1.6, name="A", **more)
    other = Presence(build_body(find_look("maya")), (-1.5, 1.6), name="B")
    found = ROOM
    for each in things:
        found = with_thing(found, each)
    return World({"a": me, "b": other}, set=found)


def opened(world, name):
    return opening(world.set.thing(name), world.things)


@pytest.mark.parametrize("look", ["sam", "child"])
def test_a_chair_is_pulled_out_by_hand_drawn_up_to_the_table_and_pushed_back(look):
    sitting = play(room(AT_THE_TABLE, look), "sit on=chair")
    back = sitting.things["chair"][:, 1] - ROOM.thing("chair").position[1]
    assert back.max() > 0.25 and back[-1] < back.max() - 0.2
    assert [each.thing for each in sitting.goals if each.kind == "handle"] == ["chair"]
    edge = ROOM.thing("table").position[1] + ROOM.thing("table").size[1] / 2
    assert sitting.clips["a"].posed.place("root")[-1, 1] - edge < 0.4
    up = play(sitting.end, "walk_to right=-1.2").end
    assert up.people["a"].support == "floor" and up.things["chair"][1] > sitting.end.things["chair"][1] + 0.2


def test_a_chair_with_no_room_behind_it_is_refused():
    world = room(AT_THE_TABLE, things=[ThingForm(kind="shelf", at=[0, 0.45])])
    assert "the shelf is behind it" in refusal(world, "sit on=chair")
    assert "no room to get up" in refusal(seated(world, "a", "chair"), "stand")


def test_a_bench_seats_two_and_then_no_more():
    world = play(seated(room((-2.4, -1.5)), "b", "bench"), "sit on=bench beside=B").end
    assert 0.55 < np.hypot(*np.subtract(world.people["a"].place, world.people["b"].place)) < 0.9
    world = world.with_person("c", replace(room((0, 2)).people["a"], name="C"))
    assert "A and B are sitting on the bench" in refusal(world, "sit on=bench", "c")


def test_a_thing_on_a_seat_is_avoided_if_there_is_room_and_otherwise_moved():
    book = ThingForm(kind="book", at=[-3.6, -1.85], on="bench")
    avoiding = play(room((-2.6, -1.9), things=[book]), "sit on=bench")
    assert "book" not in avoiding.things and avoiding.end.people["a"].place[1] > -1.3
    things = [ThingForm(kind="armchair", at=[2, 1]), ThingForm(kind="book", at=[2, 0.85], on="armchair")]
    moved = play(room((2, 0), things=things), "sit on=armchair").end
    assert (
        moved.people["a"].support == "armchair"
        and np.hypot(*np.subtract(moved.things["book"][:2], (2, 1))) > 0.4
    )


@pytest.mark.parametrize(
    ("name", "place", "widest"), [("door", AT_THE_DOOR, 1.4), ("window", AT_THE_WINDOW, 0.25)]
)
def test_what_is_opened_stays_open_until_it_is_closed_and_a_slam_is_quicker(name, place, widest):
    assert "shut already" in refusal(room(place), f"close target={name}")
    world = play(room(place), f"open target={name}").end
    assert opened(world, name) > widest and "open already" in refusal(world, f"open target={name}")
    speeds = []
    for amount in (0.3, 1):
        closing = play(world, f"close target={name} amount={amount}")
        assert opened(closing.end, name) == pytest.approx(0, abs=1e-6)
        steps = np.linalg.norm(np.diff(closing.things[name][:, :3], axis=0), axis=1)
        speeds.append(steps[steps > 1e-5][-3:].max())
    assert speeds[1] > 3 * speeds[0]


@pytest.mark.parametrize(("look", "style"), [("maya", "body"), ("maya", "toy")])
def test_a_visitor_knocks_from_outside_and_opens_the_door_by_hand(look, style):
    world = room((0, 0), look, style)
    world = waiting_outside(world, "a", world.people["a"].body)
    move = play(world, "knock target=door times=2\nenter")
    assert [each.kind for each in move.goals if each.kind in ("knock", "handle")] == [
        "knock",
        "knock",
        "handle",
    ]
    assert move.end.people["a"].present and opened(move.end, "door") == pytest.approx(0, abs=1e-6)


def test_a_book_is_opened_and_closed_by_the_same_verbs():
    world = room(AT_THE_TABLE, things=[ThingForm(kind="book", at=[0.4, -0.35], on="table")])
    world = play(world, "open target=book").end
    assert "already open" in refusal(world, "open target=book")
    assert "already closed" in refusal(play(world, "close target=book").end, "close target=book")


@pytest.mark.parametrize("verb", ["open", "knock"])
def test_the_contacts_check_fails_a_hand_that_is_off_the_door(verb):
    beats = f"{verb} target=door"
    moved = shifted(play(room(AT_THE_DOOR), beats), "a", (-0.04, 0))
    assert "hand misses the door" in check(moved, read_program(f"neutral\n{beats}")).failed["contacts"].detail


def test_what_cannot_be_worked_is_refused_and_not_offered():
    things = [
        ThingForm(kind="window", name="skylight", at=[-0.9, 3.5, 2.3]),
        ThingForm(kind="cup", at=[1, 1]),
    ]
    world = with_open(room(AT_THE_WINDOW, things=things), "door")
    assert "the skylight is out of reach" in refusal(world, "open target=skylight")
    assert "the table can't be knocked on" in refusal(world, "knock target=table")
    assert "the door is open" in refusal(world, "knock target=door")
    on_offer = {(each.action.kind, each.action.thing) for each in offers(world, "a")}
    assert {("open", "window"), ("close", "door"), ("knock", "other_door")} <= on_offer
    assert not {("open", "door"), ("close", "window"), ("open", "skylight")} & on_offer


@pytest.mark.parametrize(
    ("text", "verb", "args"),
    [
        ("slams the door", "close", {"target": "door", "amount": 1.0}),
        ("gently shuts the door", "close", {"target": "door", "amount": 0.2}),
        ("opens the window", "open", {"target": "window"}),
        ("knocks on the window twice", "knock", {"target": "window", "times": 2}),
        ("closes the open door", "close", {"target": "door"}),
        ("shuts it", "close", {"target": "door"}),
        ("opens the book", "open", {"target": "book"}),
        ("walks close to the door", "walk_to", {"target": "door"}),
        ("looks at the open door", "look_at", {"target": "door"}),
        ("pulls out a chair", "sit", {"on": "chair"}),
        ("sits on the couch", "sit", {"on": "sofa"}),
    ],
)
def test_english_names_them(text, verb, args):
    world = with_open(room(AT_THE_TABLE, things=[ThingForm(kind="book", at=[0.4, -0.4], on="table")]), "door")
    sentence = stage(Move("a", None, None, "", (Action(text=text),)), world, {"a": "A", "b": "B"})
    assert len({each.verb for each in sentence.steps} & {"open", "close", "knock", verb}) == 1
    assert (verb, args) in [(each.verb, dict(each.args)) for each in sentence.steps]


def test_to_go_inside_from_a_porch_is_to_leave():
    world = replace(room((0, 1)), set=find_set("porch"))
    sentence = stage(Move("a", None, None, "", (Action(text="goes inside"),)), world, {"a": "A", "b": "B"})
    assert [each.verb for each in sentence.steps] == ["exit"] and not sentence.unsupported
