import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.files import data_dir
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_x, about_y, inverse, length, to_angles, to_quaternion
from core.body.skeleton import INDEX
from core.checks.checker import check, rehearse
from core.motion.capture import library
from core.motion.capture.importing import read_motion
from core.motion.capture.motion import PARTS
from core.program.planning.planner import plan
from core.program.syntax.parse import read_program
from core.scene.operations.sandbox import Tryout, repertoire
from core.scene.staging.offers import offers
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.speech import estimate_speech
from core.world.world import LONE, Presence, World
from tests.captures import bvh_text, play, source


@pytest.fixture(scope="module")
def motion_of(tmp_path_factory):
    def read(clip):
        (file := tmp_path_factory.mktemp("motion") / "it.bvh").write_text(bvh_text(clip))
        return read_motion(file)[0]

    return read


@pytest.fixture(scope="module")
def motion(motion_of):
    return motion_of(source())


@pytest.fixture(autouse=True)
def stroll(own_data, motion):
    return library.keep_motion(motion, "Stroll", "A person strolls, turns left and waves.")


def head_angles(performance):
    posed = performance.clips[LONE].posed
    return to_angles(inverse(posed.turn("spine01")) @ posed.turn("head"))


@pytest.mark.parametrize("before", ["idle 5", "sit stay=true", "turn deg=90"])
def test_later_beats_go_on_from_where_the_motion_ends(before):
    performance, report = play(f"{before}\nclip name=stroll\nwalk distance=1")
    assert report.ok, report.failed
    path, span = performance.clips[LONE].path, performance.spans[1]
    assert length((path[span.end] - path[span.start])[:2]) == pytest.approx(2, abs=0.1)
    assert np.degrees(path[-1, 2] - path[span.start, 2]) == pytest.approx(90, abs=6)
    assert length((path[-1] - path[span.end])[:2]) == pytest.approx(1, abs=0.02)


def test_the_next_move_joins_on_and_one_clip_follows_another():
    first, _ = play("clip name=stroll")
    second, report = play("clip name=stroll\nclip name=Stroll", world=first.end)
    assert report.ok, report.failed
    assert second.clips[LONE].path[0] == pytest.approx(first.clips[LONE].path[-1], abs=0.01)


@pytest.mark.parametrize(
    ("beats", "frames"),
    [("run distance=12", slice(40, 90)), ("lie stay=true", slice(110, 150)), ("idle", slice(2))],
)
def test_a_motion_that_starts_at_speed_or_on_the_floor_is_blended_in_and_out(motion_of, beats, frames):
    library.keep_motion(motion_of(source(beats)[frames]), "part")
    performance, report = play("clip name=part\nidle 12")
    assert report.ok, report.failed
    head = performance.clips[LONE].posed.place("head")
    assert length(np.diff(head, axis=0))[[0, -1]].max() < 0.01 and head[[0, -1], 2].min() > 1.6


def test_a_duration_cuts_the_motion_short():
    performance, report = play("clip name=stroll @0 70")
    assert report.ok and performance.spans[0].end == 70


def test_gaze_face_speech_and_a_gesture_go_on_top():
    plain, _ = play("clip name=stroll")
    beats = "clip name=stroll\nlook_at target=4,-4,1.6 @20 40\nexpress keys=smile:1 @20 40"
    layered, report = play(f"{beats}\ngesture name=wave side=L @20")
    assert report.ok, report.failed
    assert (head_angles(layered) - head_angles(plain))[40, 1] > np.radians(20)
    assert layered.face(LONE)[40].max() > 0.8
    wrists = [each.clips[LONE].posed.place("wrist.L")[20:70, 2].max() for each in (plain, layered)]
    assert wrists[1] > wrists[0] + 0.3
    speech = estimate_speech("Well now, who would have thought we might meet here, of all places?")
    spoken, _ = play("clip name=stroll", speech=speech)
    assert np.abs(head_angles(spoken) - head_angles(plain)).max() > np.radians(2)
    assert length(spoken.clips[LONE].posed.places - plain.clips[LONE].posed.places).max() < 0.04


def test_legs_that_would_cross_go_round_each_other(motion, monkeypatch):
    feet = motion.feet.copy()
    feet[:70, 0, 0] -= 0.31 * np.convolve(1 - motion.planted[:70, 0], np.hanning(7) / 3, "same") ** 4
    library.keep_motion(replace(motion, feet=feet), "crossed")
    kept_apart = play("clip name=crossed")[1].checks["self_contact"]
    monkeypatch.setattr("core.motion.capture.retarget.uncross", lambda *_: None)
    assert kept_apart.passed and not play("clip name=crossed")[1].checks["self_contact"].passed


def test_a_glitch_in_the_file_fails_pops(motion):
    turns = motion.turns.copy()
    turns[30:33, PARTS.index("chest")] = to_quaternion(about_x(1.5))
    library.keep_motion(replace(motion, turns=turns), "glitch")
    assert "pops" in play("clip name=glitch")[1].failed


@pytest.mark.parametrize(
    ("name", "bone", "turn", "slight", "gross"),
    [("joint_limits", "foot.L", about_x, -52, -80), ("self_contact", "upperarm01.L", about_y, 4, 20)],
)
def test_only_captured_frames_get_the_wider_limits(name, bone, turn, slight, gross):
    def passes(degrees, verb):
        performance, _ = play(program := read_program("neutral\nidle 12"))
        rotations = performance.clips[LONE].rotations.copy()
        rotations[:, INDEX[bone]] = to_quaternion(turn(np.radians(degrees)))
        clips = {LONE: replace(performance.clips[LONE], rotations=rotations)}
        spans = (replace(performance.spans[0], verb=verb),)
        return check(replace(performance, clips=clips, spans=spans), program).checks[name].passed

    assert [passes(slight, "idle"), passes(slight, "clip"), passes(gross, "clip")] == [False, True, False]


def test_an_unknown_motion_is_an_error_of_the_program():
    (problem,) = play("idle\nclip name=strol")[1].errors
    assert problem.where == "beats[1]" and "did you mean 'stroll'" in problem.message


def test_nothing_is_overwritten_and_a_name_is_never_a_path(motion):
    with pytest.raises(BadInput, match="already have"):
        library.keep_motion(motion, "STROLL")
    with pytest.raises(BadInput, match="already have"):
        library.save_program(read_program("neutral\nidle"), "stroll")
    with pytest.raises(BadInput, match="letters, digits"):
        library.keep_motion(motion, "../up")


def test_damaged_and_newer_files_are_left_out_and_left_alone(stroll):
    data_dir("motions", "torn.npz").write_bytes(data_dir("motions", "stroll.npz").read_bytes()[:999])
    np.savez(data_dir("motions", "later.npz"), about=json.dumps({"format": 2}))
    assert library.kept_motions() == {"stroll": stroll} and len(library.unreadable()) == 2
    assert (stroll.seconds, stroll.travel_m) == pytest.approx((8, 2), abs=0.1)
    for name, cause in (("torn", "is damaged"), ("later", "has format 2")):
        with pytest.raises(BadInput, match=cause):
            library.load_motion(name)


def test_a_motion_that_was_kept_without_its_knees_still_plays(motion):
    library.keep_motion(replace(motion, knees=None), "older")
    library.keep_motion(motion, "newer")
    assert library.load_motion("older").knees is None
    assert library.load_motion("newer").knees == pytest.approx(motion.knees, abs=1e-5)
    assert play("24 300 1 0.3\nclip name=older")[1].ok


def test_phrases_find_the_motion_that_they_mean(motion):
    for name, description in (
        ("dance", ""),
        ("tap_dance", "A person taps their feet."),
        ("cmu_88", "A person does two cartwheels."),
        ("lift", "A person picks up a heavy box and carries it."),
    ):
        library.keep_motion(motion, name, description)
    meant = {
        "dances": "dance",
        "is tap dancing": "tap_dance",
        "does a cartwheel": "cmu_88",
        "cmu 88": "cmu_88",
    }
    meant |= {"carried the box": "lift", "kicks the box": None, "does a": None, "taps the window pane": None}
    assert {words: getattr(library.best_match(words), "name", None) for words in meant} == meant
    assert [each.name for each in library.search("Dancing")] == ["dance", "tap_dance"]
    assert [each.name for each in library.search("cart two")] == ["cmu_88"]


def test_the_sandbox_shows_a_motion_with_its_description(stroll):
    (piece,) = (each for each in repertoire() if each.group == "Saved")
    assert (piece.name, piece.about) == ("stroll", stroll.description)
    assert Tryout(find_look("child"), piece).perform()[1].ok


def test_the_library_is_light_to_import():
    code = "import sys, core.motion.capture.library; print({'scipy', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_planner_and_the_speaker_draw_on_the_library(motion_of):
    library.keep_motion(motion_of(source("gesture name=clap")), "juggle", "A person juggles three balls.")
    world = World({"a": Presence(build_body(find_look("sam")), name="Sam")})
    sentence = stage(Move("a", None, None, "", (Action(text="nods, then juggles"),)), world, {"a": "Sam"})
    assert [(step.verb, step.args["name"]) for step in sentence.steps] == [
        ("gesture", "nod"),
        ("clip", "juggle"),
    ]
    assert not sentence.unsupported and rehearse(plan(sentence), "a", world)[1].ok
    # One that travels is not offered, since it would go round nothing.
    assert [each.action for each in offers(world, "a")] == [
        *map(Action, ("step_back", "stumble", "fall")),
        Action("clip", thing="juggle"),
    ]
