"""Where the camera cuts: the 180° rule, reactions, and what goes on under someone else's line."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.body.rotations import unit
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.expressions import face_of
from core.world.speech import estimate_speech
from render import plan_shots
from render.shots import axis
from render.shots.figures import Figure
from render.shots.planner import plan_move
from render.shots.reactions import reaction
from tests.render.film_grammar import crossings, side
from tests.render.shots_measured import touching
from tests.render.test_shots import PLAIN, lengths, pixels, played, world

LONG = "I found your scarf on the train. It was under the seat, and it still smelled of that awful soap."
PAIR = ("c0", "c1")


def program(beats):
    return read_program("neutral\n" + beats.replace(";", "\n"))


def with_face(move, who, face):
    """The listener's face is all that changes."""
    clip = move.clips[who]
    return replace(
        move, clips={**move.clips, who: replace(clip, face=np.broadcast_to(face, clip.face.shape))}
    )


def shocked(move, who, at_s):
    rising = np.clip((np.arange(move.frames) / move.fps - at_s) / 0.3, 0, 1)
    return with_face(move, who, np.outer(rising, face_of({"surprised": 0.9})))


def unmoved(move):
    for who in move.clips.keys() - {move.who}:
        move = with_face(move, who, move.clips[who].face[0])
    return move


@pytest.fixture(scope="module")
def upstage():
    """Both have their backs to the audience, so the best of each face is across the line."""
    now = world(stage="empty")
    people = {who: replace(each, heading=math.pi + 0.5 * each.place[0]) for who, each in now.people.items()}
    return played(replace(now, people=people), *[f"{a} - idle @0 70|{PLAIN}" for a in PAIR * 2])


def from_the_front(move):
    (shot,) = plan_move(replace(move, shot="two_shot"))
    return replace(shot, places=((0.0, -4.0, 1.5),), targets=((0.0, 0.0, 1.5),))


def test_a_face_across_the_line_is_reached_by_a_move_or_a_neutral_shot_and_never_by_a_cut(
    upstage, monkeypatch
):
    def filmed():
        planned = [(from_the_front(upstage[0]),)]
        for move in upstage[1:]:
            planned.append(plan_move(move, planned[-1][-1]))
        return planned

    planned = filmed()
    assert not list(crossings(upstage, planned))
    for move, shots in list(zip(upstage, planned, strict=True))[1:]:
        figure, frame = Figure(move.clips[move.who]), round(0.9 * move.speech.end_s * move.fps)
        shot = next(each for each in shots if frame < each.end)
        assert unit(shot.track()[0][frame - shot.first] - figure.head[frame]) @ figure.ahead[frame] > 0.1
        assert not touching(move, np.concatenate([each.track()[0] for each in shots]))
    monkeypatch.setattr("render.shots.costs.lawful", lambda *given: given[-1])
    monkeypatch.setattr("render.shots.costs.FAR_SIDE", 0)
    assert list(crossings(upstage, filmed()))


def test_a_camera_that_is_across_the_line_comes_back_without_a_crossing():
    moves = played(world(stage="empty"), *[f"{a} {b} idle @0 80|{PLAIN}" for a, b in (PAIR, PAIR[::-1]) * 2])
    planned = [(replace(from_the_front(moves[0]), places=((0.0, 4.0, 1.5),)),)]
    for move in moves[1:]:
        planned.append(plan_move(move, planned[-1][-1]))
    assert not list(crossings(moves, planned))
    assert side(moves[-1], PAIR, -1, planned[-1][-1].places[-1], planned[-1][-1].targets[-1]) == 1


def test_an_axis_knows_its_sides():
    line, target = axis.Axis(np.array([[-1.0, 0], [1, 0]])), np.array([1.0, 0, 1.6])
    places = np.array([[-2, -1, 1.6], [-2, 1, 1.6], [-2, 0.2, 1.6], [1, 0.2, 1.6]])
    assert line.sides(places, target).tolist() == [axis.NEAR, axis.FAR, axis.NEUTRAL, axis.FAR]


@pytest.fixture(scope="module")
def talk():
    script = (f"c1 c0 idle @0 48|{PLAIN}", f"c0 c1 idle|{LONG}", f"c1 c0 idle|{PLAIN}")
    return [unmoved(move) for move in played(world(["sam", "maya", "child"]), *script)]


def reactions(moves):
    return [shot for shots in plan_shots(moves) for shot in shots if shot.kind == "reaction"]


def test_a_reaction_is_cut_to_when_it_shows_and_only_then(talk):
    assert not reactions(talk)
    for who in ("c1", "c2"):
        (shot,) = reactions([talk[0], shocked(talk[1], who, 2.6), talk[2]])
        assert shot.people == (who,) and 2.0 < shot.first / 24 < 2.9 and shot.frames == 36
    assert not reactions([talk[0], with_face(talk[1], "c1", face_of({"angry": 1})), talk[2]])


def test_a_late_reaction_runs_on_into_the_answer(talk):
    moves = [talk[0], shocked(talk[1], "c1", talk[1].seconds - 0.9), talk[2]]
    planned = list(plan_shots(moves))
    assert planned[1][-1].kind == "reaction" and planned[1][-1].frames < 36 and planned[2][0].continues
    assert min(lengths(planned)) >= 36 and min(lengths(plan_shots(moves[:2]))) >= 36


@pytest.mark.parametrize(("beats", "reacts"), [("idle", False), ("gesture name=shake_head @40", True)])
def test_a_body_can_react_with_no_change_of_face(talk, beats, reacts):
    move = compile_program(
        program("idle"), "c0", talk[0].end, estimate_speech(LONG), "c1", others={"c1": program(beats)}
    )
    assert (reaction(Figure(unmoved(move).clips["c1"])).max() >= 1) == reacts


def test_a_quick_exchange_is_held_in_one_shot():
    script = [
        f"{a} {b} say|{line}"
        for (a, b), line in zip((PAIR, PAIR[::-1]) * 3, ("No.", "Yes.") * 3, strict=True)
    ]
    moves = played(world(), f"c1 c0 idle @0 48|{PLAIN}", *script)
    planned = list(plan_shots(moves))
    assert sum(not shot.continues for shots in planned[1:] for shot in shots) <= 1
    for move, shots in zip(moves, planned, strict=True):
        assert None not in pixels(move, shots, move.who, "face", range(move.frames))


@pytest.mark.parametrize(("who", "beats"), [("c1", "walk_to target=counter"), ("c2", "exit")])
def test_whoever_is_spoken_to_or_leaves_under_a_line_is_kept_in_view(talk, who, beats):
    move = compile_program(
        program("idle"), "c0", talk[0].end, estimate_speech(LONG), "c1", others={who: program(beats)}
    )
    _, shots = plan_shots([talk[0], move])
    path = move.clips[who].path
    walking = [
        n for n, (a, b) in enumerate(pairwise(path)) if math.dist(a[:2], b[:2]) > 0.02 and abs(b[0]) < 3
    ]
    for each in ("c0", who):
        assert None not in pixels(move, shots, each, "face", walking)


def test_a_shot_that_must_run_on_gets_out_of_a_walkers_way():
    brief, walk = played(world(stage="empty"), "c1 c0 say|No.", "c0 c1 walk distance=0.7")
    in_the_way = tuple(walk.clips["c0"].posed.spot("face")[18] + 0.2 * Figure(walk.clips["c0"]).ahead[18])
    before = replace(plan_move(brief)[-1], places=(in_the_way,))
    held = plan_move(walk, before)[0]
    assert held.continues and held.held + held.frames >= 36 and held.places[0] != held.places[-1]
    assert not touching(walk, np.concatenate([shot.track()[0] for shot in plan_move(walk, before)]))
