from functools import cache

import numpy as np
import pytest

from core.checks.checker import rehearse
from core.program.syntax.parse import program_from_json
from core.world.world import LONE, World
from grammars.vocabulary import MOODS, STYLE
from tests.rehearsal import body, elbow, facing, passing, pitch, posed, shape, steps

CRUISE = slice(50, 150)


def path_speed(walk):
    return np.median(steps(walk.clips[LONE].path * [1, 1, 0])[CRUISE]) * 24


def cadence(walk):
    apart = (posed(walk).place("foot.L") - posed(walk).place("foot.R"))[30:-30, 1]
    crossings = np.flatnonzero(np.diff(np.sign(apart)))
    return 60 * 24 / np.diff(crossings).mean()


def amplitude(track):
    return np.ptp(track[CRUISE]) / 2


def ahead(walk, bone, of="root"):
    return (posed(walk).place(of) - posed(walk).place(bone))[:, 1]


def lag(early, late):
    early, late = (track - track[CRUISE].mean() for track in (early, late))
    return np.argmax([early[CRUISE] @ late[50 + shift : 150 + shift] for shift in range(14)])


def collar(walk):
    joints = posed(walk)
    turn = joints.turn("spine01").transpose(0, 2, 1) @ joints.turn("clavicle.L")
    return np.degrees(np.arcsin(turn[CRUISE, :, 0].mean(axis=0)))


def blinks(walk):
    return np.diff((shape(walk, "eyeBlinkLeft") > 0.7).astype(int)).clip(0).sum()


def toe_off(walk):
    joints = posed(walk)
    return pitch(joints, "foot.L")[CRUISE].max() / 1.3


# For each value: what measures it on a walk, two settings, and whether the measure is in its unit.
MEASURES = {
    "speed_ms": (path_speed, 0.6, 1.5, True),
    "cadence_spm": (cadence, 85, 130, True),
    "hip_bob_cm": (lambda w: 100 * amplitude(posed(w).place("root")[:, 2]), 1.5, 4, True),
    "sway_cm": (lambda w: 100 * amplitude(posed(w).place("root")[:, 0]), 1, 5, True),
    "hip_twist_deg": (lambda w: amplitude(facing(posed(w), "root")), 3, 14, True),
    "chest_twist_deg": (
        lambda w: amplitude(facing(posed(w), "spine01") - facing(posed(w), "root")),
        4,
        18,
        True,
    ),
    "lean_deg": (lambda w: pitch(posed(w), "spine01")[CRUISE].mean(), -8, 18, True),
    "arm_swing": (lambda w: amplitude(ahead(w, "wrist.L")), 0.2, 1.5, False),
    "arm_lag_f": (lambda w: lag(-ahead(w, "foot.L"), ahead(w, "lowerarm01.L", "upperarm01.L")), 0, 7, True),
    "neck_overlap_f": (
        lambda w: amplitude(pitch(posed(w), "head") - pitch(posed(w), "spine01")),
        0,
        8,
        False,
    ),
    "finger_curl": (
        lambda w: -np.linalg.norm((posed(w).place("finger3-3.L") - posed(w).place("wrist.L"))[60]),
        0,
        1,
        False,
    ),
    "shoulder_fwd_deg": (lambda w: -collar(w)[1], -5, 28, True),
    "lift_cm": (lambda w: 100 * posed(w).place("foot.L")[CRUISE, 2].max(), 5, 15, True),
    "heel_up_deg": (lambda w: -pitch(posed(w), "foot.L")[CRUISE].min(), 5, 28, True),
    "toe_off_deg": (toe_off, 33, 50, True),
    "spine_curve_deg": (
        lambda w: (pitch(posed(w), "spine01") - pitch(posed(w), "root"))[CRUISE].mean(),
        -8,
        30,
        True,
    ),
    "shoulder_drop_deg": (lambda w: -collar(w)[2], -8, 22, True),
    "head_drop_deg": (lambda w: pitch(posed(w), "head")[CRUISE].mean(), -15, 30, True),
    "elbow_bend_deg": (lambda w: elbow(posed(w))[CRUISE].mean(), 12, 55, True),
    "lid_droop": (lambda w: np.median(shape(w, "eyeBlinkLeft")), 0, 0.6, True),
    "brow_knit": (lambda w: np.median(shape(w, "browDownLeft")), 0, 1, True),
    "jaw_slack": (lambda w: np.median(shape(w, "jawOpen")), 0, 0.5, True),
    "blink_rate_pm": (lambda w: blinks(w) * 60 / w.seconds, 6, 40, True),
    "blink_len": (lambda w: (shape(w, "eyeBlinkLeft") > 0.5).sum(), 0.6, 3, False),
    "breath_depth": (lambda w: amplitude(pitch(posed(w), "spine01")), 0, 3, False),
}


@cache
def walk_with(style):
    return passing(f"style {style}", "walk distance=16")


def test_every_style_value_has_a_measure():
    assert MEASURES.keys() == STYLE.keys()


@pytest.mark.parametrize("name", MEASURES)
def test_a_style_value_changes_the_clip_as_its_name_says(name):
    measure, low, high, in_unit = MEASURES[name]
    change = measure(walk_with(f"{name}={high}")) - measure(walk_with(f"{name}={low}"))
    assert change > 0
    if in_unit:
        assert change == pytest.approx(high - low, rel=0.2)


def test_any_two_moods_differ_in_silhouette():
    def outline(mood):
        walk = passing("walk distance=6", plan=f"{mood} at 1")
        joints, cruise = posed(walk), slice(walk.frames // 4, -walk.frames // 4)
        bones = ("eye.L", "upperarm01.L", "wrist.L", "lowerarm01.L", "foot.L")
        side_on = np.stack([(joints.place(bone) - joints.place("root"))[cruise, 1:] for bone in bones])
        return np.concatenate([side_on.min(axis=1), side_on.max(axis=1)])

    outlines = [outline(mood) for mood in ("neutral", *MOODS)]
    gaps = [np.linalg.norm(a - b, axis=1).max() for index, a in enumerate(outlines) for b in outlines[:index]]
    assert min(gaps) > 0.06


def test_a_left_out_style_comes_from_the_plan_and_a_bare_one_is_neutral():
    def head(*lines):
        return pitch(posed(passing(*lines, "idle", plan="sad at 1")), "head").mean()

    assert head() > 20
    assert abs(head("style")) < 4


def test_an_argument_beats_a_primitive_which_beats_a_mood_which_beats_the_style():
    def speed(args, primitives=()):
        beat = {"id": "b0", "verb": "walk", "args": {"distance": 12, **args}, "start": 0}
        data = {
            "plan": "neutral",
            "style": {"speed_ms": 1.5},
            "beats": [beat],
            "primitives": list(primitives),
        }
        return path_speed(rehearse(program_from_json(data), LONE, World.of_one(body()))[0])

    primitive = [{"beat": "b0", "type": "gait", "params": {"speed_ms": 1.0}}]
    assert speed({}) == pytest.approx(1.5, rel=0.05)
    assert speed({"mood": "sad"}) == pytest.approx(0.65, rel=0.05)
    assert speed({"mood": "sad"}, primitive) == pytest.approx(1.0, rel=0.05)
    assert speed({"mood": "sad", "speed": 1.2}, primitive) == pytest.approx(1.2, rel=0.05)
