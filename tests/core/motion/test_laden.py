"""Doors, tables and chairs in furnished rooms, mostly for someone who has something in hand."""

import numpy as np
import pytest

from benchmarks.stowing import acted
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.motion.passes import Actor
from core.motion.schedule import schedule
from core.program.moods import NEUTRAL
from core.program.syntax.parse import read_program
from core.scene.staging.placing import Position, opened
from core.world.set_files import ThingForm, find_set, with_thing


def alone(name, position, *things):
    stage = find_set(name)
    for each in things:
        stage = with_thing(stage, ThingForm(**{"at": [0, 0], **each}))
    return opened({"a": build_body(find_look("maya"))}, stage, {"a": position})


def planned(world, program):
    sheet = Actor(read_program(program), "a", world, dict(NEUTRAL)).sheet
    schedule(sheet)
    return sheet


@pytest.mark.parametrize("kind", ["folder", "coat"])
def test_someone_comes_in_with_a_thing_and_shuts_the_door(kind):
    world = alone("office", Position(present=False, holding=(kind,)), {"kind": kind})
    move, troubles = acted(world, "comes in, then closes the door")
    assert not troubles and [*move.end.people["a"].holding.values()] == [kind]


def test_a_plate_in_the_middle_of_a_table_is_taken_by_its_near_rim():
    world = alone("kitchen", Position(-1.8, -0.9, 180))
    move, troubles = acted(world, "picks up the plate")
    (grip,) = (each for each in move.goals if each.kind == "grip")
    assert not troubles and grip.value[1] < world.set.thing("plate").position[1]


def test_someone_with_a_bag_and_a_coat_leaves_with_both():
    world = alone("office", Position(holding=("coat", "bag")), {"kind": "coat"}, {"kind": "bag"})
    scenery = planned(world, "exit").scenery
    assert not scenery.present and {*scenery.holding.values()} == {"coat", "bag"}


@pytest.mark.parametrize(("kind", "backs_off"), [("bag", True), ("mug", False)])
def test_someone_who_takes_a_bag_from_a_table_makes_room_to_turn_with_it(kind, backs_off):
    load = {"kind": kind, "name": "load", "at": [-1.8, -0.1], "on": "table"}
    sheet = planned(alone("kitchen", Position(-1.8, -0.6, 180), load), "pick_up target=load")
    assert (sheet.scenery.obstacles.clearance(sheet.footwork.station[:2]) > 0.55) == backs_off


def test_a_coat_is_hung_from_the_side_on_a_chair_that_has_its_back_to_a_wall():
    chair = {"kind": "chair", "name": "spare", "at": [1.45, 1.5], "facing": -20}
    world = alone("living_room", Position(1.5, 0, 180, holding=("coat",)), {"kind": "coat"}, chair)
    scenery = planned(world, "put target=coat where=hook to=spare").scenery
    assert not scenery.holding and scenery.kept["coat"].by == "spare"


def test_what_is_in_a_bag_that_someone_begins_with_is_still_in_it():
    world = alone("office", Position(holding=("bag",)), {"kind": "bag"}, {"kind": "keys", "inside": "bag"})
    assert world.all_kept["keys"].by == "bag"


def test_someone_who_leans_back_on_a_low_table_does_not_sink_into_it_as_the_next_move_begins():
    move, _ = acted(alone("cafe", Position(-1, -0.3)), "leans on the table")
    later, report = rehearse(read_program("idle"), "a", move.end)
    assert report.ok and np.ptp(later.clips["a"].posed.place("root")[:, 2]) < 0.01


def test_a_box_is_brought_in_before_the_door_is_shut():
    world = alone("office", Position(present=False, holding=("box",)))
    move, troubles = acted(world, "comes in, then closes the door")
    assert not troubles and move.end.things["box"][0] > -world.set.room[0] / 2


def test_a_fridge_is_leant_on_as_a_wall_is():
    move, _ = acted(alone("kitchen", Position(0, -1)), "leans on the fridge")
    assert move.end.people["a"].demeanour.leaning == "fridge"
