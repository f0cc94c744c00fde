"""The director's camera, on real bodies in real sets."""

import math
import pickle
import weakref
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.lazy_sequence import LazySequence
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import unit
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.placing import waiting_outside
from core.scene.staging.stage import opening_world
from core.world.performance import SHOTS
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.things import Set, Thing
from render import Studio, View, plan_shots
from render.camera import aim
from render.shots.planner import plan_move
from tests.render.shots_measured import Meter, Tally, touching

SIZE = (640, 360)
PLAIN, STRONG = "We close at ten, you know.", "I told you twice already!"


def world(cast=("sam", "maya"), stage="cafe"):
    bodies = {f"c{number}": build_body(find_look(*name.split(":"))) for number, name in enumerate(cast)}
    opened = opening_world(bodies, find_set(stage))
    people = {who: replace(each, name=who.upper()) for who, each in opened.people.items()}
    return replace(opened, people=people)


def played(now, *script):
    """Each of the script is "who to beats|line"."""
    moves = []
    for each in script:
        (who, to, beats), line = each.partition("|")[0].split(" ", 2), each.partition("|")[2]
        program = read_program("neutral\n" + beats.replace(";", "\n"))
        speech = estimate_speech(line) if line else None
        moves.append(compile_program(program, who, now, speech, to if to in now.people else None))
        now = moves[-1].end
    return moves


@cache
def cafe():
    moves = played(
        world(),
        f"c0 c1 idle @0 40|{PLAIN}",
        f"c1 c0 idle @0 40|{PLAIN}",
        f"c0 c1 idle @0 40|{PLAIN}",
        f"c1 c0 express keys=angry:1 @0 40|{STRONG}",
        "c0 c1 idle @0 12|No.",
        "c1 c0 idle @0 90|Why?",
        "c0 c1 pick_up target=cup|Wait.",
        "c1 c0 exit|Goodbye.",
    )
    return moves, list(plan_shots(moves))


def pixels(move, shots, who, spot, frames):
    camera, track = aim(move, View(shots=shots), SIZE), move.clips[who].posed.spot(spot)
    return [camera.project(frame, track[frame]) for frame in frames]


def lengths(planned):
    found = []
    for shot in (shot for shots in planned for shot in shots):
        found.append(shot.frames + (found.pop() if shot.continues else 0))
    return found


def test_a_scene_is_established_and_then_covered_as_its_record_asks():
    _, planned = cafe()
    captions = [[shot.caption for shot in shots if not shot.continues] for shots in planned]
    assert captions[:4] == [
        ["Wide: C0 and C1"],
        ["Over C0's shoulder, on C1"],
        ["Over C1's shoulder, on C0"],
        ["Close-up: C1"],
    ]
    assert captions[6][0].startswith("Wide") and "Insert: the cup" in captions[6]
    assert planned[7][-1].kind == "wide"
    assert pickle.loads(pickle.dumps(planned)) == planned == list(plan_shots(cafe()[0]))


def test_each_speaker_keeps_to_their_own_side_of_the_picture_with_room_above_and_below():
    for move, shots in list(zip(*cafe(), strict=True))[:4]:
        frames = range(move.frames)
        crown, chin = (np.array(pixels(move, shots, move.who, spot, frames)) for spot in ("head_top", "chin"))
        assert ((crown[:, 0] < SIZE[0] / 2) == (move.who == "c0")).all()
        assert 0.02 < crown[:, 1].min() / SIZE[1] < 0.25 and chin[:, 1].max() / SIZE[1] < 0.75


def test_no_shot_is_shorter_than_a_second_and_a_half_though_moves_are():
    moves, planned = cafe()
    assert moves[4].seconds < 1.5 and planned[5][0].continues
    assert planned[5][0].places[0] == planned[4][-1].places[-1]
    assert min(lengths(planned)) >= 36
    assert min(lengths(plan_shots(moves[:5]))) >= 36


def test_one_speaker_who_goes_on_is_held_or_seen_afresh_and_never_jumps():
    moves = played(world(["sam"], "living_room"), *[f"c0 - idle @0 40|{PLAIN * 2}"] * 5)
    head = moves[0].clips["c0"].posed.spot("face")[0]
    shots = [shot for each in plan_shots(moves) for shot in each]
    cuts = [(a, b) for a, b in pairwise(shots) if not b.continues]
    assert 2 <= len(cuts) < len(shots) - 1
    for before, after in cuts:
        was, now = before.places[-1] - head, after.places[0] - head
        scale = np.linalg.norm(was) * before.lens / (np.linalg.norm(now) * after.lens)
        assert unit(was) @ unit(now) < math.cos(math.radians(29)) or abs(math.log(scale)) > math.log(1.45)


@pytest.mark.parametrize("kind", SHOTS)
def test_the_directors_choice_wins(kind):
    moves, planned = cafe()
    (shot,) = plan_move(replace(moves[2], shot=kind), planned[1][-1])
    assert shot.kind == kind and shot.people[0] == ("c1" if kind == "reaction" else "c0")
    assert not touching(moves[2], shot.poses()[0])
    if kind != "insert":
        assert None not in pixels(moves[2], (shot,), shot.people[0], "head_top", range(shot.end))


def test_the_camera_leaves_a_place_that_a_wall_has_taken():
    move = replace(cafe()[0][2], shot="medium")
    (free,) = plan_move(move)
    pillar = Thing("pillar", "wall", (*free.places[0][:2], 0), 0, (0.8, 0.8, 2.8), "#888888")
    move = replace(move, start=replace(move.start, set=Set(things=(pillar,))))
    (shot,) = plan_move(move)
    assert touching(move, free.poses()[0]) and not touching(move, shot.poses()[0]) and shot.kind == "medium"


def test_with_no_room_anywhere_it_backs_away_until_it_is_clear():
    move = cafe()[0][2]
    block = Thing("block", "wall", (0, 0, 0), 0, (30, 30, 30), "#888888")
    move = replace(move, start=replace(move.start, set=Set(things=(block,))))
    assert [touching(move, shot.poses()[0]) for shot in plan_move(move)] == [0]


def test_a_long_walk_is_followed_gently():
    (move,) = played(world(["sam"], "empty"), "c0 - turn deg=90;walk distance=10")
    shots = plan_move(move)
    camera = aim(move, View(shots=shots), SIZE)
    assert len(shots) == 1 and camera.pixel_m(move.frames // 2) * SIZE[1] < 3.5
    assert None not in pixels(move, shots, "c0", "head_top", range(move.frames))
    assert np.abs(np.diff(camera.axes[:, :, 2], n=2, axis=0)).max() < 0.002


def test_someone_who_stops_just_inside_the_door_is_seen_to_come_in():
    now = waiting_outside(world(["sam"]), "c1", build_body(find_look("maya")))
    now = now.with_person("c0", replace(now.people["c0"], place=(-1.8, -0.2)))
    (move,) = played(now, "c1 c0 enter|Hello.")
    shots = plan_move(move)
    assert np.linalg.norm(np.subtract(move.end.people["c1"].place, now.people["c1"].place)) < 1.9
    assert "c1" in shots[-1].people and None not in pixels(move, shots, "c1", "head_top", [move.frames - 1])


def test_moves_are_let_go_as_they_are_planned():
    alive, most = weakref.WeakSet(), 0

    def read(_):
        alive.add(move := replace(cafe()[0][1]))
        return move

    for _ in plan_shots(LazySequence(read, range(5))):
        most = max(most, len(alive))
    assert most == 1


def test_a_narrow_picture_keeps_everyone_and_shots_of_another_move_are_refused():
    moves, planned = cafe()
    camera = aim(moves[0], View(shots=planned[0], clear_right=0.3), (60, 80))
    found = [camera.project(0, clip.posed.spot("head_top")[0]) for clip in moves[0].clips.values()]
    assert None not in found and max(x for x, _ in found) < 0.7 * 60
    with pytest.raises(BadInput, match="do not cover"):
        aim(moves[6], View(shots=planned[0]), SIZE)


def test_eight_people_are_all_in_the_wide_shot_and_the_camera_is_in_none():
    moves = played(world(["sam", "maya", "child", "sam"] * 2), f"c3 c6 idle @0 40|{PLAIN}")
    (shots,) = plan_shots(moves)
    assert None not in [pixels(moves[0], shots, who, "head_top", [0])[0] for who in moves[0].clips]
    for kind in SHOTS:
        (shot,) = plan_move(replace(moves[0], shot=kind))
        assert not touching(moves[0], shot.poses()[0])


@pytest.fixture(scope="module")
def meter():
    with Studio() as studio:
        yield Meter(studio)


def test_on_the_rendered_frames_the_speaker_is_seen_lying_or_seated_or_small(meter):
    moves = played(
        world(["child", "sam:toy"], "living_room"),
        "c0 c1 lie stay=true",
        "c1 c0 sit on=armchair",
        f"c0 c1 idle @0 40|{PLAIN}",
        f"c1 c0 idle @0 40|{PLAIN}",
    )[2:]
    tally = sum((meter.measure(move, plan_move(move), 12) for move in moves), Tally())
    assert tally.seen == tally.speaking > 4 and tally.inside == tally.touching == 0


def test_the_measure_fails_a_camera_behind_the_speaker_or_inside_someone(meter):
    moves, planned = cafe()
    move, (shot,) = moves[2], planned[2]
    good = meter.measure(move, (shot,), 16)
    assert good.seen == good.speaking > 0 and good.inside == good.touching == 0
    face = move.clips["c0"].posed.spot("face")[0]
    behind = replace(shot, places=(tuple(np.add(face, (-2, 0.5, 0))),), targets=(tuple(face),))
    assert meter.measure(move, (behind,), 16).seen == 0
    for place in move.clips["c1"].posed.place("spine02")[0], (1.45, 2.15, 0.5):
        within = meter.measure(move, (replace(shot, places=(tuple(place),), targets=(tuple(face),)),), 16)
        assert within.inside == within.frames and within.touching == move.frames
