from dataclasses import replace

import numpy as np
import pytest

from core.base.progress import finish
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_x, from_quaternion, to_quaternion
from core.checks.checker import rehearse, subject_of
from core.motion.capture import library
from core.motion.capture.importing import read_motion
from core.motion.capture.motion import PARTS
from core.motion.capture.sittings import find_sittings
from core.program.syntax.parse import read_program
from core.scene.operations.sandbox import Piece, Tryout
from core.scene.pipeline.standalone import perform_file
from core.scene.staging.offers import offers
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.things import Set
from core.world.world import LONE, Presence, World
from tests.captures import bvh_text, play, seated_source, source

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")
VISIT = "sit on=seat\nidle 30\nstand"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    down, visit, folder = seated_source(), seated_source(VISIT), tmp_path_factory.mktemp("sits")
    takes = {"down": down, "stay": down[-28:], "up": visit[len(down) - 28 :], "visit": visit}
    for name, clip in takes.items():
        (folder / f"{name}.bvh").write_text(bvh_text(clip))
    return {name: folder / f"{name}.bvh" for name in takes}


@pytest.fixture(scope="module")
def motions(files):
    return {name: read_motion(file)[0] for name, file in files.items()}


@pytest.fixture(autouse=True)
def kept(own_data, motions):
    for name, motion in motions.items():
        library.keep_motion(motion, name)


def room(look="sam", *things, **seat):
    stage = with_thing(Set(), ThingForm(**{"kind": "chair", "name": "seat", "at": [1.6, 0.6], **seat}))
    for each in things:
        stage = with_thing(stage, each)
    return World({LONE: Presence(build_body(find_look(look)))}, set=stage)


def sound(beats, world):
    performance, report = play(beats, world=world)
    assert report.ok, (report.errors, {name: report.checks[name] for name in report.failed})
    return performance


def on_the_seat(performance, beats):
    return subject_of(performance, read_program(f"neutral\n{beats}"), LONE).seated


@pytest.mark.parametrize("beats", ["crouch", "kneel", "sit stay=true", "lie stay=true", "jump height=0.3"])
def test_the_floor_and_a_squat_are_no_seat(tmp_path, beats):
    (file := tmp_path / "it.bvh").write_text(bvh_text(source(beats)))
    assert not find_sittings(read_motion(file)[0])


@pytest.mark.parametrize(
    ("look", "seat"),
    [
        ("sam", {"seat_height": 0.36, "facing": -70}),
        ("maya", {"kind": "armchair"}),
        ("maya", {"kind": "stool"}),
        ("child", {}),
    ],
)
def test_a_captured_sit_goes_to_a_seat_of_any_height_and_stays_there(look, seat):
    performance = sound("clip name=down", room(look, **seat))
    assert on_the_seat(performance, "clip name=down")[-30:].all()
    assert (performance.end.people[LONE].posture, performance.end.people[LONE].support) == ("sit", "seat")
    assert sound("gesture name=nod\nstand", performance.end).end.people[LONE].support == "floor"


def test_without_the_warp_the_hips_miss_the_seat(monkeypatch):
    monkeypatch.setattr("core.motion.verbs.clips.clip_placement.warped", lambda motion, *_: motion)
    finding = play("clip name=down", world=room(seat_height=0.36))[1].checks["contacts"]
    assert not finding.passed and "hips miss" in finding.detail


def test_whoever_is_seated_plays_a_seated_motion_where_they_are_and_can_get_up_by_one():
    seated = sound("clip name=stay", room("maya")).end
    stays = sound("clip name=stay", seated)
    assert stays.seconds < 3 and on_the_seat(stays, "clip name=stay").all()
    up = sound("clip name=up\nturn deg=170", stays.end)
    assert up.end.people[LONE].posture == "stand" and not up.warnings


def test_a_duration_never_leaves_anyone_halfway_down(motions):
    (sitting,) = find_sittings(motions["visit"])
    halfway = 15 + (sitting.lowering + sitting.first) // 2 + 8
    assert sound(f"clip name=visit @0 {halfway}", room()).end.people[LONE].posture == "stand"
    assert sound(f"clip name=visit @0 {halfway + 36}", room()).end.people[LONE].support == "seat"


def test_an_approach_that_the_furniture_blocks_is_left_out():
    table = ThingForm(kind="counter", at=[1.6, -0.75], size=(0.5, 0.3, 0.9))
    performance = sound("clip name=visit", room("sam", table))
    assert "the rest does not fit around the seat" in performance.warnings[0]
    assert (
        on_the_seat(performance, "clip name=visit").any() and performance.end.people[LONE].posture == "stand"
    )


def test_a_performer_who_leans_back_does_not_go_through_the_backrest(motions, monkeypatch):
    turns, trunk = motions["stay"].turns.copy(), [PARTS.index(part) for part in ("pelvis", "chest", "head")]
    turns[:, trunk] = to_quaternion(about_x(-0.5) @ from_quaternion(turns[:, trunk]))
    library.keep_motion(replace(motions["stay"], turns=turns), "lounge")
    seated = sound("sit on=seat", room()).end
    assert on_the_seat(sound("clip name=lounge", seated), "clip name=lounge").all()
    monkeypatch.setattr("core.motion.capture.retarget.lean_clear", lambda *_: None)
    assert "no room" in play("clip name=lounge", world=seated)[1].errors[0].message


def test_with_no_free_seat_nobody_sits_on_air():
    def refusal(beats, world):
        return rehearse(read_program(f"neutral\n{beats}"), LONE, world)[1].errors[0].message

    alone = room()
    sitter = replace(sound("sit on=seat", room("maya")).end.people[LONE], name="Maya")
    assert "sits on a seat, and this set has none" in refusal("clip name=down", replace(alone, set=Set()))
    assert "Maya is sitting on the seat" in refusal("clip name=down", alone.with_person("b", sitter))
    assert "too high" in refusal("clip name=down", room("toddler", kind="stool", seat_height=0.8))
    assert "not a seat" in refusal(
        "clip name=down on=table", room("sam", ThingForm(kind="table", at=[-2, 0]))
    )
    for stage, count in ((Set(), 0), (alone.set, 2)):
        assert sum(each.action.kind == "clip" for each in offers(replace(alone, set=stage), LONE)) == count


def test_a_file_and_the_sandbox_are_given_a_seat(files):
    performance, report = finish(perform_file(files["visit"], find_look("child")))
    assert report.ok and "given a stool" in report.warnings[0]
    assert performance.frames == len(seated_source(VISIT)) and performance.start.set.of("seat")
    performance, report = finish(perform_file(files["down"], find_look("sam"), stage=find_set("street")))
    assert report.ok and performance.end.people[LONE].support == "bench"
    assert Tryout(find_look("sam"), Piece("Saved", "stay")).perform()[0].end.people[LONE].support == "chair"


def test_shoes_that_would_touch_are_parted(motions, monkeypatch):
    stay = motions["stay"]
    together = stay.feet + 0.9 * (stay.feet.mean(axis=1, keepdims=True) - stay.feet) * np.array([1, 1, 0])
    library.keep_motion(replace(stay, feet=together, hip_width=0.13), "prim")
    seated = sound("sit on=seat", room()).end
    sound("clip name=prim", seated)
    monkeypatch.setattr("core.motion.capture.retarget.parting", lambda *_: np.zeros(1))
    assert "self_contact" in play("clip name=prim", world=seated)[1].failed
