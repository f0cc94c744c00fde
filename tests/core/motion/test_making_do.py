"""A direction that can't be done from where people are is done after whatever a person would do first."""

import math

import pytest

from benchmarks.footing import acted, world_of
from core.scene.staging.others import stage_all
from core.scene.staging.placing import Position
from core.world.move import Action, Move
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.world import Presence

OFFICE, BEDROOM = find_set("office"), find_set("bedroom")
ANN, BEN = Position(-0.5, -0.5, 90), Position(0.9, -0.5, -90)


def scene(ann=ANN, ben=BEN, stage=OFFICE):
    return world_of(stage, {"a": ann, "b": ben}, ("sam", "maya"))


def verbs(words, world):
    sentence, _ = stage_all(Move("a", "b", None, "", (Action(text=words),)), world, {"a": "Ann", "b": "Ben"})
    assert not sentence.unsupported
    return [step.verb for step in sentence.steps]


@pytest.mark.parametrize(
    ("words", "ann", "wanted"),
    [
        ("stands up", ANN, ["idle"]),
        ("helps Ben up", ANN, ["look_at"]),
        ("slams the door", ANN, ["open", "close"]),
        ("steps back", Position(seat="sofa"), ["step"]),
        ("leans on the door", ANN, ["walk_to", "lean"]),
        ("picks up the mug", Position(-0.5, -0.5, 90, holding=("mug",)), ["look_at"]),
    ],
)
def test_it_is_staged_with_no_note(words, ann, wanted):
    assert [verb for verb in verbs(words, scene(ann)) if verb not in ("turn", "stand")] == wanted


def test_someone_in_bed_sits_up_to_be_given_a_thing():
    world = scene(Position(-0.5, -0.9, 90, holding=("phone",)), Position(seat="bed", posture="lie"), BEDROOM)
    performance, why = acted("gives the phone to Ben", world)
    ben = performance.end.people["b"]
    assert not why and (ben.posture, ben.support, *ben.holding.values()) == ("sit", "bed", "phone")


def test_someone_who_stands_before_a_seat_makes_way():
    room = find_set("living_room")
    place = world_of(room, {"a": Position(seat="armchair")}, ("sam",)).people["a"].place
    performance, why = acted("sits on the armchair", scene(Position(0, -1.2), Position(*place), room))
    assert not why and performance.end.people["a"].support == "armchair"


def test_what_is_not_where_the_words_have_it_is_fetched_from_where_it_is():
    for words in ("takes the mug from Ben", "takes out the letter"):
        assert "pick_up" in verbs(words, scene())


def test_someone_who_stands_in_the_doorway_makes_way():
    door = OFFICE.of("door")[0]
    x, y, _ = Presence(scene().people["b"].body, door.position[:2], door.heading).to_world([0, -0.35, 0])
    performance, why = acted("leaves", scene(ben=Position(x, y)))
    assert not why and not performance.end.people["a"].present
    assert math.dist(performance.end.people["b"].place, (x, y)) > 0.4


def test_a_coat_is_bunched_up_to_be_hidden_or_bagged():
    stage = OFFICE
    for kind, x in (("coat", 0), ("bag", -1)):
        stage = with_thing(stage, ThingForm(kind=kind, name=kind, at=[x, -1.2]))
    world = scene(Position(-0.5, -0.5, 90, holding=("coat",)), stage=stage)
    assert "hide" in verbs("hides the coat", world) and "put" in verbs("puts the coat in the bag", world)
