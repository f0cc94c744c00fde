"""Seats, things and meetings, on real bodies. `benchmarks/contacts.py` runs the same from more starts."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from benchmarks.contacts import MEETINGS, ROOM, SEATS, miss_cm, tried
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import from_quaternion
from core.checks.checker import check, rehearse
from core.program.syntax.parse import program_to_text, read_program
from core.world.performance import Performance
from core.world.props import prop_of
from core.world.serialize import pack, unpack
from core.world.set_files import ThingForm, find_set, with_mark, with_thing
from core.world.things import Set
from core.world.world import Presence, World


def pair(first="sam", second="maya", stage=ROOM):
    places = {"a": ((-0.9, -1.4), 1.2), "b": ((1.2, -1.5), -1.2)}
    people = zip(places.items(), (first, second), strict=True)
    return World(
        {who: Presence(build_body(find_look(look)), *at, name=who.upper()) for (who, at), look in people},
        set=stage,
    )


def play(world, beats, who="a"):
    performance, report = rehearse(read_program(f"neutral\n{beats}"), who, world)
    assert report.ok, (report.errors, report.failed)
    return performance


def refusal(world, beats, who="a"):
    performance, report = rehearse(read_program(f"neutral\n{beats}"), who, world)
    assert performance is None
    return report.errors[0].message


@pytest.mark.parametrize("seed", [0, 3, 7])
@pytest.mark.parametrize("seat", SEATS)
def test_anyone_lands_on_a_seat_of_any_height(seat, seed):
    _, program, performance, report = tried(seed, f"sit on={seat}")
    assert report.ok, report.failed
    assert miss_cm(program, performance) < 2
    # And by the joints alone: the hips are over the seat, a pelvis's half height above it.
    posed, thing = performance.clips["a"].posed, ROOM.thing(seat)
    hips = (posed.place("upperleg01.L")[-1] + posed.place("upperleg01.R")[-1]) / 2
    assert np.hypot(*(hips - thing.position)[:2]) < thing.seat[1] / 2
    assert 0.04 < hips[2] - SEATS[seat] < 0.13


@pytest.mark.parametrize(("beats", "seed"), [*product(MEETINGS, (0, 7)), (MEETINGS[0], 40)])
def test_hands_meet(beats, seed):
    _, program, performance, report = tried(seed, beats)
    assert report.ok, report.failed
    assert miss_cm(program, performance) < 2


def test_a_sitter_stays_through_gestures_and_other_moves_until_they_stand():
    seated = play(pair(), "sit on=chair").end
    world = play(play(seated, "gesture name=wave").end, "gesture name=nod", "b").end
    assert (world.people["a"].support, world.people["a"].place) == ("chair", seated.people["a"].place)
    assert "A is sitting on the chair" in refusal(world, "sit on=chair", "b")
    up = play(world, "stand").end.people["a"]
    assert (up.support, up.posture) == ("floor", "stand")


def test_a_thing_stays_in_the_hand_across_moves_and_changes_hands():
    taking = play(pair(), "pick_up target=cup")
    assert np.allclose(taking.things["cup"][0, :3], ROOM.thing("cup").position)
    ((side, name),) = taking.end.people["a"].holding.items()
    walk = play(unpack(pack(taking), Performance).end, "walk_to target=chair")
    posed, track = walk.clips["a"].posed, walk.things[name]
    palms = np.einsum("fi,fij->fj", posed.spot(f"palm.{side}") - track[:, :3], from_quaternion(track[:, 3:]))
    assert np.ptp(palms, axis=0).max() < 0.002
    assert np.abs(prop_of(ROOM.thing(name)).distances(palms)).max() < 0.02
    given = play(walk.end, "give to=B").end
    assert not given.people["a"].holding and "cup" in given.people["b"].holding.values()
    down = play(given, "put_down on=table", "b").end
    assert not down.people["b"].holding and down.things["cup"][2] == pytest.approx(0.74, abs=0.002)


def test_a_walk_curves_round_furniture_and_people():
    world = pair(stage=with_mark(ROOM, "far side", (0.3, 0.8)))
    path = play(world, "walk_to target=far_side").clips["a"].path
    assert np.hypot(*(path[-1, :2] - (0.3, 0.8))) < 0.1
    assert not ((np.abs(path[:, 0]) < 0.8) & (np.abs(path[:, 1] + 0.3) < 0.55)).any()
    assert np.abs(np.diff(path[:, 2])).max() < np.radians(12)
    past = play(world, "walk_to ahead=3.3").clips["a"].path
    assert np.hypot(*(past[:, :2] - world.people["b"].place).T).min() > 0.5


@pytest.mark.parametrize("target", ["window", "picture", "shelf"])
def test_nobody_goes_to_a_thing_from_the_far_side_of_a_wall(target):
    world = pair("maya", "old_woman", find_set("living_room"))
    blocked = replace(world.people["b"], place=(0.93, 1.58))
    world = replace(world, people={"a": replace(world.people["a"], place=(-0.72, 1.0)), "b": blocked})
    place = play(world, f"walk_to target={target}").end.people["a"].place
    assert (np.abs(place) < np.divide(world.set.room[:2], 2)).all()


def test_people_leave_and_come_back_by_the_door():
    world = replace(pair(stage=find_set("cafe")))
    leaving = play(world, "exit")
    assert not leaving.end.people["a"].present and leaving.end.people["a"].place[0] < -3.5
    assert np.degrees(np.ptp(2 * np.arctan2(*leaving.things["door"][:, 5:].T))) > 80
    assert play(leaving.end, "gesture name=nod", "b").on_stage == ["b"]
    assert "has left" in refusal(leaving.end, "look_at target=A", "b")
    assert play(leaving.end, "enter").end.people["a"].present


@pytest.mark.parametrize("target", ["cup", "B", "chair"])
def test_a_look_finds_a_name(target):
    (goal,) = (each for each in play(pair(), f"look_at target={target}").goals if each.kind == "gaze")
    where = ROOM.thing(target).position if ROOM.thing(target) else pair().people["b"].place
    assert np.hypot(*np.subtract(goal.value[:2], where[:2])) < 0.15


def test_what_cannot_be_done_is_refused_by_name():
    stage = with_thing(ROOM, ThingForm(kind="book", name="atlas", at=[-3, -2, 2.6]))
    for x, y, facing in ((2.5, -1.7, 0), (2.5, -3.2, 0), (1.8, -2.45, 90), (3.2, -2.45, 90)):
        stage = with_thing(stage, ThingForm(kind="wall", at=[x + 0.4, y], facing=facing, size=(1.6, 0.1, 2)))
    world = pair(stage=with_mark(stage, "cell", (2.9, -2.45)))
    assert "the atlas is out of reach" in refusal(world, "pick_up target=atlas")
    assert "no way to the mark cell" in refusal(world, "walk_to target=cell")
    assert "the table can't be picked up" in refusal(world, "pick_up target=table")
    assert "not holding" in refusal(world, "give to=B")
    assert "the cup is out of reach" in refusal(world, "reach target=cup")
    assert "'chair'" in refusal(world, "sit on=chiar")


@pytest.mark.parametrize("name", ["Dr. Zoë, Jr", "7", 'say "hi"', "a=b", "inf", "猫"])
def test_any_name_survives_the_text_form(name):
    program = read_program('{"beats": [{"id": "b0", "verb": "touch", "args": {"target": "x"}}]}')
    program = replace(program, beats=(replace(program.beats[0], args={"target": name}),))
    assert read_program(program_to_text(program)).beats[0].args == {"target": name}


def shifted(performance, who, by):
    clip = performance.clips[who]
    return replace(
        performance, clips={**performance.clips, who: replace(clip, path=clip.path + np.array([*by, 0]))}
    )


@pytest.mark.parametrize(
    ("beats", "who", "by", "detail"),
    [
        ("sit on=stool", "a", (-0.04, 0), "the hips miss the stool"),
        ("shake_hands target=B", "b", (0.05, 0), "misses"),
        ("pick_up target=cup", "a", (0, -0.04), "misses the cup"),
        ("idle", "a", (0.5, 1.1), "into the table"),
        ("idle", "a", (1.95, -0.1), "into B's"),
    ],
)
def test_the_contacts_check_fails_a_miss_and_a_body_inside_something(beats, who, by, detail):
    performance, program = play(pair(), beats), read_program(f"neutral\n{beats}")
    finding = check(shifted(performance, who, by), program).failed["contacts"]
    assert detail in finding.detail


def test_a_sleepy_sitter_is_never_frozen():
    world = play(pair("smith"), "sit on=armchair").end
    for seed in range(4):
        program = read_program(f"sleepy at 1\n24 60 {seed} 0\nidle")
        assert rehearse(program, "a", world)[1].checks["moving"].value > 0.012


def footfalls(performance):
    joints = performance.clips["a"].posed
    lowest = (np.minimum(*(joints.spot(f"{spot}.{side}")[:, 2] for spot in ("heel", "tip"))) for side in "LR")
    return sum(np.sum((each[:-1] > 0.008) & (each[1:] <= 0.008)) for each in lowest)


def test_someone_turns_on_the_way_to_a_seat_and_walks_straight_out_of_it():
    world = World({"a": Presence(build_body(find_look("sam")), (0.2, 0.2), np.pi)}, set=ROOM)
    sitting = play(world, "sit on=chair")
    assert footfalls(sitting) <= 6
    clip = play(sitting.end, "walk_to ahead=1 right=1.5").clips["a"]
    upright = np.argmax(clip.pelvis[:, 2] > 0.9 * clip.pelvis[-1, 2])
    assert (24 * np.hypot(*np.diff(clip.path[upright + 8 : -20, :2], axis=0).T)).min() > 0.2


@pytest.mark.parametrize(("ahead_m", "turned"), [(0.64, 0), (0.64, 2), (0.9, 0), (0.55, 3)])
def test_someone_who_stands_just_before_a_seat_backs_on_to_it(ahead_m, turned):
    stage = with_thing(Set(), ThingForm(kind="chair", at=[0, 0], facing=0))
    world = World({"a": Presence(build_body(find_look("sam")), (0, -ahead_m), turned)}, set=stage)
    clip = play(world, "sit on=chair").clips["a"]
    assert clip.path[-1, 1] > -0.56
    assert np.abs(clip.path[:, 2] - turned).max() < (3.4 if turned else 0.5)


def test_someone_who_comes_in_to_sit_does_not_stop_on_the_way():
    world = pair(stage=find_set("cafe"))
    world = world.with_person("b", replace(world.people["b"], place=(-1.0, -1.5)))
    world = world.with_person("a", replace(world.people["a"], place=(-4.5, 0.6), present=False))
    performance = play(world, "enter\nsit on=stool")
    entered = performance.spans[0].end
    path = performance.clips["a"].path[entered - 12 : entered + 12, :2]
    assert (24 * np.hypot(*np.diff(path, axis=0).T)).min() > 0.4
