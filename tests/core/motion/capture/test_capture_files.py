import gzip
import re
import tracemalloc

import numpy as np
import pytest

from core.base.errors import BadInput
from core.body.rotations import about_z, angle_between, inverse, length, to_vector
from core.checks.subject import SOLE_SPOTS
from core.motion.capture.importing import Hints, read_motion
from core.motion.capture.joints import parse_mapping
from core.motion.capture.recording import MAX_BYTES
from core.motion.verbs.clips.clip import bare_program
from core.world.curves import ease
from core.world.world import LONE
from tests.captures import bvh_text, kimodo_arrays, play, source

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")
JOINTS = ("root", "head", "wrist.L", "wrist.R", "lowerarm01.R", "lowerleg01.L", "foot.L", "toe3-1.R")


@pytest.fixture
def written(tmp_path):
    def write(content, name="motion.bvh"):
        if isinstance(content, dict):
            np.savez(file := tmp_path / "motion.npz", **content)
        else:
            (file := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return write


def replayed(file, hints=None, **look):
    performance, report = play(bare_program(read_motion(file, hints)[0], "it"), **look)
    return performance.clips[LONE], report


def assert_like_the_source(file, original=None, hints=None, turned=("root", "head", "foot.L", "wrist.R")):
    (clip, report), original = replayed(file, hints), (original or source()).posed
    assert report.ok, report.failed
    # A file does not say which way is ahead: that is read from the hips, which sway.
    ours, theirs = (posed.place("root")[:, :2] @ [1, 1j] for posed in (clip.posed, original))
    yaw = np.angle(np.vdot(ours, theirs)) if abs(theirs[-1]) > 1.5 else 0
    assert abs(np.degrees(yaw)) < 1.5
    for bone in JOINTS:
        assert length(clip.posed.place(bone) @ about_z(yaw).T - original.place(bone)).max() < 0.09, bone
    for bone in turned:
        assert (
            np.degrees(length(to_vector(inverse(clip.posed.turn(bone)) @ original.turn(bone)))).mean() < 10
        ), bone


@pytest.mark.parametrize(
    ("rig", "rest", "unit", "up", "order", "found"),
    [
        ("mixamo", "T", 0.01, "y", "ZXY", ["centimetres", "Y up", "a T-pose"]),
        ("cmu", "splayed", 0.056444, "y", "ZYX", ["CMU units", "Y up", "a T-pose"]),
        ("rokoko", "T", 0.01, "y", "YXZ", ["centimetres", "Y up", "a T-pose"]),
        ("unreal", "A", 1, "z", "XYZ", ["metres", "Z up", "an A-pose"]),
        ("biped", "A", 0.0254, "z", "XZY", ["inches", "Z up", "an A-pose"]),
        ("biovision", "T", 0.001, "y", "YZX", ["millimetres", "Y up", "a T-pose"]),
        ("daz", "T", 0.3, "y", "ZXY", ["units of its own", "Y up", "a T-pose"]),
        ("asf", "T", 1, "y", "ZXY", ["metres", "Y up", "a T-pose"]),
        ("smpl", "T", 1, "y", "ZXY", ["metres", "Y up", "a T-pose"]),
    ],
)
def test_any_rig_units_axes_and_rest_pose_give_the_same_motion(written, rig, rest, unit, up, order, found):
    file = written(bvh_text(None, rig, rest, unit, up, order))
    assert read_motion(file)[1] == found
    assert_like_the_source(file)


def test_a_rest_pose_that_nobody_stands_in_is_worked_out_from_the_frames(written):
    file = written(bvh_text(rig="soma", rest="scrambled"))
    assert read_motion(file)[1][1:] == ["Y up", "no standing rest pose"]
    assert_like_the_source(file, turned=("root", "head", "foot.L"))


def test_feet_that_point_down_at_rest_still_stand_flat(written):
    assert_like_the_source(written(bvh_text(rest="pointed")))


@pytest.mark.parametrize("joints", [30, 77])
def test_kimodo_files(written, joints):
    assert_like_the_source(written(kimodo_arrays(joints)))


@pytest.mark.parametrize("beats", ["run distance=7", "jump height=0.3 distance=1", "kneel", "lie stay=true"])
def test_flight_and_the_floor(written, beats):
    assert_like_the_source(written(bvh_text(source(beats))), source(beats))


def test_someone_who_only_lies_is_not_stood_up(written):
    clip, _ = replayed(written(bvh_text(source("lie stay=true")[110:])))
    assert clip.posed.place("head")[:, 2].max() < 0.35


@pytest.mark.parametrize("look", [{"look": "child"}, {"style": "toy"}, {"look": "old_woman"}])
def test_another_body_is_upright_goes_its_own_distance_and_does_not_slide(written, look):
    clip, report = replayed(written(bvh_text()), **look)
    assert report.ok, report.failed
    assert report.checks["foot_slide"].value < 0.5
    assert (
        angle_between(clip.posed.place("neck01") - clip.posed.place("root"), np.array([0, 0, 1])).max() < 0.3
    )
    wanted = source().path[-1, :2] * clip.body.leg / source().body.leg
    assert clip.path[-1, :2] == pytest.approx(wanted, abs=0.08)
    assert length(clip.pelvis[:, :2]).max() < 0.15


def test_feet_that_skate_in_the_file_are_pinned_to_the_floor(written):
    arrays = kimodo_arrays()
    arrays["posed_joints"][..., 0] += 0.04 * np.sin(np.arange(240) / 10)[:, None]
    clip, report = replayed(written(arrays))
    assert report.checks["foot_slide"].value < 0.5
    lowest = np.min([clip.posed.spot(f"{spot}.{side}")[:, 2] for spot in ("heel", "tip") for side in "LR"], 0)
    assert np.mean(lowest < 0.004) > 0.9


def test_a_walk_on_the_spot_gets_its_travel_from_its_steps(written):
    walk = source("walk distance=6")[30:130]
    file = written(bvh_text(walk, on_the_spot=True))
    clip, report = replayed(file)
    assert length(clip.path[-1, :2]) == pytest.approx(length(walk.path[-1] - walk.path[0]), rel=0.1)
    assert report.checks["foot_slide"].passed and "on the spot" in read_motion(file)[1][-1]


def test_an_opening_t_pose_is_left_out(written):
    head, first, rest = re.split(r"(?<=0\.0333333\n)(.*\n)", bvh_text())
    zeros = " ".join([*first.split()[:3], *["0"] * (len(first.split()) - 3)])
    assert_like_the_source(written(f"{head}{zeros}\n{first}{rest}"))


def with_values(text, change):
    """A BVH whose rows of numbers [F, C] have been passed through `change`."""
    head, rows = re.split(r"(?<=0\.0333333\n)", text)
    values = change(np.loadtxt(rows.splitlines()))
    head = re.sub(r"Frames: \d+", f"Frames: {len(values)}", head)
    return head + "\n".join(" ".join(f"{each:.4f}" for each in row) for row in values)


def raised(text, centimetres):
    """With the whole body raised by a function of the frames' numbers."""

    def change(values):
        values[:, 1] += centimetres(np.arange(len(values)))
        return values

    return with_values(text, change)


def lowest_sole(clip):
    return np.min([clip.posed.spot(name)[:, 2] for name in SOLE_SPOTS], axis=0)


@pytest.mark.parametrize(("rest", "held", "eased"), [("T", 1, 5), ("T", 12, 4), ("A", 1, 2), ("T", 6, 0)])
def test_a_calibration_pose_that_is_held_or_eased_out_is_left_out(written, rest, held, eased):
    def opened(values):
        shares = np.r_[np.zeros(held), ease(np.arange(1, eased + 1) / (eased + 1))]
        opening = shares[:, None] * values[0]
        opening[:, :3] = values[0, :3]
        return np.vstack([opening, values])

    clip, report = replayed(written(with_values(bvh_text(rest=rest), opened)))
    assert report.ok, report.failed
    assert len(source()) <= len(clip) <= len(source()) + 1
    assert clip.posed.place("wrist.L")[0] == pytest.approx(source().posed.place("wrist.L")[0], abs=0.09)


def test_arms_that_are_lowered_from_a_t_pose_at_a_human_pace_are_kept(written):
    def opened(values):
        opening = ease(np.arange(25) / 25)[:, None] * values[0]
        opening[:, :3] = values[0, :3]
        return np.vstack([opening, values])

    assert len(read_motion(written(with_values(bvh_text(), opened)))[0].path) == len(source()) + 25


def test_a_dip_through_the_floor_is_not_taken_for_the_floor(written):
    still = source("gesture name=wave side=R")
    file = written(raised(bvh_text(still), lambda frame: -13 * np.clip((9 - abs(frame - 70)) / 3, 0, 1)))
    assert_like_the_source(file, still)
    assert np.abs(lowest_sole(replayed(file)[0])).max() < 0.01


def test_a_floor_that_slopes_a_little_is_levelled(written):
    walk = source("walk distance=5")
    clip, report = replayed(written(raised(bvh_text(walk), lambda frame: -2.5 * walk.path[frame, 1])))
    assert report.ok, report.failed
    assert lowest_sole(clip).max() < 0.02


def test_a_capture_that_hovers_fails_airborne(written):
    still = source("gesture name=wave side=R")
    _, report = replayed(written(raised(bvh_text(still), lambda frame: 12 * ease((frame - 90) / 10))))
    assert not report.checks["airborne"].passed
    assert report.checks["airborne"].value == pytest.approx(12, abs=1.5)
    assert report.checks["airborne"].frame > 90


def test_someone_who_lies_down_far_from_the_files_zero_is_not_turned_on_their_side(written):
    lying = source("lie stay=true")
    longer = with_values(bvh_text(lying), lambda values: np.vstack([values, values[[-1] * 60]]))
    assert read_motion(written(raised(longer, lambda frame: -90)))[1][1] == "Y up"


@pytest.mark.parametrize("centimetres", [2, 4])
def test_the_smallest_hops_leave_the_floor(written, centimetres):
    def hops(frame):
        return np.maximum(centimetres - 981 / 2 * ((frame % 15 - 7) / 30) ** 2, 0)

    clip, report = replayed(written(raised(bvh_text(source("gesture name=wave side=R")), hops)))
    assert report.ok, report.failed
    assert 100 * lowest_sole(clip)[7::15] == pytest.approx(centimetres, abs=1)


def test_a_hop_leaves_the_floor_with_the_performers_knees_though_their_feet_are_shorter(written):
    hop = source("jump height=0.1")
    text = re.sub(
        r"(?<=ToeBase\n\{\nOFFSET ).*",
        lambda offset: " ".join(str(0.6 * float(each)) for each in offset[0].split()),
        bvh_text(hop),
    )
    clip, report = replayed(written(text))
    assert report.ok, report.failed
    flight = lowest_sole(hop) > 0.7 * lowest_sole(hop).max()
    assert lowest_sole(clip)[flight].min() > 0.5 * lowest_sole(hop).max()

    def knee(posed):
        hip, knee, ankle = (posed.place(f"{bone}.L")[flight] for bone in ("upperleg01", "lowerleg01", "foot"))
        return np.degrees(angle_between(knee - hip, ankle - knee))

    assert knee(clip.posed) == pytest.approx(knee(hop.posed), abs=3)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n{", " {").replace(" ", "\t") + "\n\n",
        lambda text: text.lower().replace(".", ","),
    ],
)
def test_text_as_people_save_it(written, saved):
    plain = read_motion(written(bvh_text()))[0]
    assert read_motion(written(saved(bvh_text())))[0].feet == pytest.approx(plain.feet)


def test_gzip_is_told_by_its_contents(written):
    text = bvh_text(source()[:20]).encode()
    plain, packed = read_motion(written(text))[0], gzip.compress(text)
    for data, name in ((packed, "a.bvh.gz"), (text, "unpacked.bvh.gz"), (packed, "packed.bvh")):
        assert read_motion(written(data, name))[0].turns == pytest.approx(plain.turns)
    for at in (200, -6):
        with pytest.raises(BadInput, match="gzip data is damaged"):
            read_motion(written(packed[:at] + b"\xff\xff" + packed[at + 2 :], "a.bvh.gz"))


def test_a_gzip_bomb_is_refused_without_being_unpacked(written):
    head = gzip.compress(bvh_text(source()[:20]).encode())
    file = written(head + gzip.compress(b"\n" * 2**22) * 100, "bomb.bvh.gz")
    tracemalloc.start()
    with pytest.raises(BadInput, match="over 100 times its size"):
        read_motion(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**27
    with pytest.raises(BadInput, match="over 5,000,000 lines"):
        read_motion(written(head + gzip.compress(b"\n" * 2**23), "small.bvh.gz"))


def test_a_part_of_a_file(written):
    assert read_motion(written(bvh_text()), Hints(part=(1, 3)))[0].seconds == pytest.approx(2, abs=0.01)


def test_unknown_joints_are_named_and_can_be_mapped(written):
    file = written(bvh_text(rig="cmu").replace("LeftForeArm", "Coude").replace("Head", "Tête"))
    with pytest.raises(BadInput, match=r"found for head, elbow\.L\. .*--map head=JOINT.*Coude"):
        read_motion(file)
    assert_like_the_source(file, hints=Hints(parse_mapping(["head=Tête", "Elbow.l = coude"])))
    written("# mine\r\nhead=Tête\r\nelbow.L=Coude\r\n".encode("utf-16"), "motion.map")
    assert_like_the_source(file)
    with pytest.raises(BadInput, match="did you mean 'Coude'"):
        read_motion(file, Hints({"elbow.L": "Coud"}))
    with pytest.raises(BadInput, match="does not hang from"):
        read_motion(file, Hints({"elbow.L": "Spine2"}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "no HIERARCHY"),
        (lambda text: text[:900], "not followed by the lines MOTION"),
        (lambda text: text[: len(text) // 2], "cut short: it promises 240"),
        (lambda text: text[:-30], r"line \d+ has \d+ values"),
        (lambda text: text.rstrip().rpartition(" ")[0] + " nan", "'nan' is not a usable number"),
        (lambda text: text.replace("0.0333333", "0"), "Frame Time is 0"),
        (lambda text: text.replace("}\nMOTION", "MOTION"), "closing brace"),
        (lambda text: text.replace("Xrotation", "Wrotation"), "line 5: 'Wrotation'"),
        (lambda text: re.sub("OFFSET.*", "OFFSET 0 0 0", text), "in one place"),
        (lambda text: text.replace("0.0333333", "1") + text.split("3333\n", 1)[1] * 2, "at most 600"),
    ],
)
def test_a_bad_bvh_is_refused_with_its_cause(written, spoil, cause):
    with pytest.raises(BadInput, match=cause):
        read_motion(written(spoil(bvh_text())))


def test_a_bad_npz_is_refused_with_its_cause(written):
    sound = kimodo_arrays()
    for arrays, cause in (
        ({"poses": np.zeros(3)}, "no posed_joints"),
        (sound | {"posed_joints": np.array([{}], dtype=object)}, "plain numbers"),
        (sound | {"posed_joints": sound["posed_joints"] * np.nan}, "not numbers"),
        (sound | {"global_rot_mats": sound["global_rot_mats"] * 2}, "not rotations"),
        ({key: each[:, :24] for key, each in sound.items()}, "24 joints"),
        ({key: each[:1] for key, each in sound.items()}, "two frames"),
    ):
        with pytest.raises(BadInput, match=cause):
            read_motion(written(arrays))
    with (file := written(b"PK", "big.npz")).open("r+b") as stream:
        with pytest.raises(BadInput, match="not a sound"):
            read_motion(file)
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(BadInput, match="at most 200 MB"):
        read_motion(file)
