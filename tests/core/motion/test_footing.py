"""Places, lasting poses and the feet, from English, measured on the joints."""

import numpy as np
import pytest

from benchmarks.footing import NAMES, acted, world_of
from core.base.errors import BadInput
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import come_within_reach
from core.motion.verbs.postures.ways_to_sit import WAYS
from core.program.moods import full_style
from core.program.schema import Beat, Program
from core.scene.staging.floor_plan import FloorPlan
from core.scene.staging.placing import Position, require_possible, waiting_outside
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from core.world.set_files import ThingForm, find_set, with_thing

OFFICE, BEDROOM = find_set("office"), find_set("bedroom")
ANN, BEN = Position(-0.5, -0.5, 90), Position(0.9, -0.5, -90)


def scene(ann=ANN, stage=OFFICE, ben=BEN):
    return world_of(stage, {"a": ann, "b": ben}, ("sam", "maya"))


def done(words, world, line=""):
    performance, why = acted(words, world, line)
    assert not why, why
    return performance


def last(world, bone):
    return world.people["a"].tail.posed.place(bone)[-1]


def test_backing_away_keeps_the_face_to_them_and_goes_round_what_is_behind():
    stage = with_thing(OFFICE, ThingForm(kind="plant", name="fern", at=[-1.3, -0.5]))
    end = done("backs away from Ben", scene(stage=stage)).end
    ann, ben = end.people["a"], end.people["b"]
    assert np.hypot(*np.subtract(ann.place, ben.place)) > 1.8 and abs(ann.place[1] + 0.5) > 0.3
    assert abs(ann.bearing(ben.eyes)) < 45


def test_standing_behind_someone_ends_at_their_back():
    end = done("stands behind Ben", scene()).end
    x, y, _ = scene().people["b"].to_own([*end.people["a"].place, 0])
    assert abs(x) < 0.3 < y < 1


def test_to_follow_someone_who_has_left_is_to_leave():
    world = scene(Position(-2.6, -0.7, -90))
    ben = world.people["b"]
    assert not done("follows Ben", waiting_outside(world, "b", ben.body)).end.people["a"].present


def test_a_scene_opens_with_someone_in_bed_who_talks_there_and_then_sits_up():
    position = FloorPlan.of(scene(stage=BEDROOM)).lie("Ann", "bed").people["a"]
    world = scene(position, BEDROOM)
    for now in (world, world := done("looks at Ben", world, "Is it morning?").end):
        assert (now.people["a"].posture, now.people["a"].support) == ("lie", "bed")
        assert 0.5 < last(now, "foot.L")[2] < 0.7 and 0.55 < last(now, "head")[2] < 0.85
    world = done("sits up", world).end
    assert (world.people["a"].posture, world.people["a"].support) == ("sit", "bed")
    assert last(world, "head")[2] > 1.1 and last(world, "foot.L")[2] < 0.15


def test_nobody_lies_on_a_chair():
    assert "too small to lie on" in acted("lies on the chair", scene())[1]
    with pytest.raises(BadInput, match="Nobody can lie on the chair"):
        require_possible(Position(seat="chair", posture="lie"), OFFICE)


def test_someone_who_opens_on_a_desk_has_their_feet_off_the_floor_until_they_stand():
    world = scene(FloorPlan.of(scene()).seat("Ann", "desk").people["a"])
    assert world.people["a"].support == "desk" and last(world, "foot.L")[2] > 0.15
    assert done("stands up", world).end.people["a"].support == "floor"


@pytest.mark.parametrize(
    ("words", "seat", "bone", "rise_m"),
    [
        ("puts the head on the desk", "chair", "head", -0.15),
        ("puts the feet up", "chair", "foot.L", 0.6),
        ("crosses the legs", "sofa", "foot.R", 0.12),
    ],
)
def test_a_way_of_sitting_lasts_into_the_next_move(words, seat, bone, rise_m):
    before = scene(Position(seat=seat))
    after = done("listens", done(words, before).end).end
    assert (last(after, bone) - last(before, bone))[2] / rise_m > 1


def test_a_kicked_prop_skids_away_and_one_on_a_table_is_refused():
    world = scene(stage=with_thing(OFFICE, ThingForm(kind="box", name="crate", at=[-1.2, -1.0])))
    x, y, z, *_ = done("kicks the crate", world).end.things["crate"]
    assert np.hypot(x + 1.2, y + 1.0) > 0.8 and abs(z) < 0.01
    assert "is not on the floor" in acted("kicks the mug", world)[1]


def read(words, world):
    names = {who: NAMES[who] for who in world.people}
    return as_asked(Move("a", "b", None, "", (Action(text=words),)), world, names)


def test_a_slight_lean_back_on_a_seat_passes():
    sentence = read("leans back slightly", scene(Position(seat="sofa")))
    assert not sentence.unsupported and "settle" not in [step.verb for step in sentence.steps]


def test_a_step_toward_the_wall_is_not_taken_for_a_lean():
    assert "leans in" not in read("steps toward the wall", scene()).english


def test_a_bag_is_put_down_beside_the_foot_and_picked_up_again():
    stage = with_thing(OFFICE, ThingForm(kind="bag", name="case", at=[0, 0]))
    world = done("puts the case on the floor", scene(Position(-0.5, -0.5, 0, holding=("case",)), stage)).end
    x, y, z = world.people["a"].to_own(world.things["case"][:3])
    assert abs(x) > 0.25 > abs(y) and abs(z) < 0.01
    assert "case" in done("picks up the case", world).end.people["a"].holding.values()


def test_lying_on_a_sofa_frees_the_hand_by_the_backrest():
    world = scene(Position(seat="sofa", holding=("envelope", "mug")))
    ann = done("lies on the sofa", world).end.people["a"]
    assert (ann.posture, list(ann.holding)) == ("lie", ["R"])


def test_a_spot_that_proves_out_of_reach_is_not_walked_to():
    """Or a second walk, tried from the same start, would be written over the first."""
    program = Program(beats=(beat := Beat("b1", "pick_up", {"target": "mug"}),))
    sheet = GoalTracks(program, WorldView(scene(), "a"), full_style(program))
    with pytest.raises(Refusal, match="out of reach"):
        come_within_reach(sheet, beat, 0, "R", np.array([1.5, 0.5, 2.6]), "it")
    assert not any(sheet.footwork.steps.values())


def test_feet_that_have_no_room_to_go_up_or_out_still_make_a_pose(monkeypatch):
    for way in ("feet_up", "legs_out"):
        monkeypatch.setitem(WAYS, way, lambda *_: iter(()))
    sentence = read("puts the feet up", scene(Position(seat="sofa")))
    assert (sentence.english, sentence.unsupported) == ("crosses the legs", ())


def test_someone_who_is_hemmed_in_goes_round_the_furniture_to_pace():
    paced = done("paces", scene(Position(-2.4, 1.2, 90), find_set("kitchen")))
    path = paced.clips["a"].posed.place("root")[:, :2]
    assert np.hypot(*(path - path[0]).T).max() > 0.9
