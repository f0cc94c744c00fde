"""One file for each character, with a clip for each move; and exports that hold a move at a time."""

import base64
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.outputs import WouldOverwrite
from core.body.lookbook import find_look
from core.body.skeleton import BONES
from core.world.clip import Clip
from core.world.performance import Span
from core.world.speech import estimate_speech
from director.commands import main
from grammars.vocabulary import ARKIT_SHAPES
from render import Filming
from render.export.reel import splice
from render.formats import files_for, write
from tests.avatars.acting import alone, furthest_m, our_joints
from tests.avatars.rigs import VARIANTS
from tests.render.export import scenes
from tests.render.export.glb_reader import Glb, z_up
from tests.render.export.khronos import complaints
from tests.render.export.scenes import FPS, FRAMES, NAMES

EACH, CLOSE_M = Filming(per_character=True), 1e-3
needs_blender = pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")


@pytest.fixture(scope="module")
def moves():
    """Maya joins in the second, where Sam waves and speaks. The third comes after a cut."""
    first, second, third = (
        scenes.move(1, a="sam"),
        scenes.move(2, a="sam", b="maya"),
        scenes.move(3, a="sam", b="maya"),
    )
    second = replace(second, speech=estimate_speech("Oh, it’s you."), spans=(Span("b0", "gesture", 0, 4),))
    return [first, second, replace(third, transition="cut", heading="EXT. PARK")]


@pytest.fixture(scope="module")
def files(moves, tmp_path_factory):
    return write(moves, NAMES, tmp_path_factory.mktemp("each") / "cafe.glb", filming=EACH)


def wanted(moves, who, number, joins):
    """A clip's joints: its move's, and then the next move's first frame, or its own last again."""
    own = moves[number].clips[who].posed.places
    return np.concatenate([own, moves[number + 1].clips[who].posed.places[:1] if joins else own[-1:]])


def in_blender(*files):
    out = files[0].with_suffix(".pickle")
    command = [sys.executable, "-P", Path(__file__).with_name("reopen_clips.py"), out, *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return pickle.loads(out.read_bytes())


def test_each_file_has_one_root_and_a_clip_for_each_move_on_stage(moves, files):
    assert sorted(files[0].parent.iterdir()) == sorted(files)
    assert [each.name for each in files] == ["cafe.Sam.glb", "cafe.Maya.glb", "cafe.glb.json"]
    assert complaints(files[0]) == []
    sam, maya = Glb(files[0], 0), Glb(files[1], 0)
    assert [each["name"] for each in sam.json["animations"]] == ["01_idle", "02_gesture", "03_idle"]
    assert [each["name"] for each in maya.json["animations"]] == ["02_idle", "03_idle"]
    ((root,),) = ([each for each in skin["joints"] if each not in sam.parents] for skin in sam.skins)
    assert sam.nodes[root]["name"] == "path" and len({each["name"] for each in sam.nodes}) == len(sam.nodes)
    assert np.abs(sam.skin_matrices(0, animated=False) - np.eye(4)).max() < 1e-5
    for number, joins in enumerate([True, False, False]):
        clip = Glb(files[0], number)
        found = np.stack([clip.joints(0)[bone] for bone in BONES], axis=1)
        assert np.abs(found - wanted(moves, "a", number, joins)).max() < 1e-4
        assert clip.times[-1] == pytest.approx(FRAMES / FPS)
    assert np.allclose(
        Glb(files[0], 1).tracks[sam.mesh_node(0), "weights"][:-1], moves[1].face("a"), atol=1e-6
    )


def test_the_cue_sheet_has_the_clips_the_lines_and_the_cuts(moves, files):
    sheet, move_s = json.loads(files[-1].read_text(encoding="utf-8")), FRAMES / FPS
    assert sheet["characters"] == [{"name": each, "file": f"cafe.{each}.glb"} for each in ("Sam", "Maya")]
    second = sheet["moves"][1]
    assert (second["character"], second["start_s"], second["end_s"]) == ("Sam", move_s, 2 * move_s)
    assert [each["clip"] for each in second["clips"]] == ["02_gesture", "02_idle"]
    path = Glb(files[1], 0).world(0)[0]
    assert second["clips"][1]["position"] == pytest.approx(path[:3, 3], abs=1e-3)
    assert second["clips"][1]["heading_deg"] == pytest.approx(np.degrees(np.arctan2(*path[::2, 2])), abs=0.01)
    (line,), words = sheet["lines"], moves[1].speech.words
    assert (line["character"], line["text"], line["move"], len(line["words"])) == (
        "Sam",
        "Oh, it’s you.",
        2,
        3,
    )
    assert (line["start_s"], line["end_s"]) == pytest.approx(
        (move_s + words[0].start_s, move_s + words[-1].end_s), abs=1e-4
    )
    edges = [each[edge] for each in sheet["cuts"] for edge in ("start_s", "end_s")]
    assert [0, *edges[1::2]] == [*edges[::2], sheet["seconds"]] and 2 * move_s in edges
    assert sheet["transitions"] == [{"start_s": 2 * move_s, "text": "Cut to: EXT. PARK"}]


def test_without_root_motion_the_same_pose_stays_at_the_origin(moves, files, tmp_path):
    filming = replace(EACH, root_motion=False)
    still, travelling = Glb(write(moves[:1], NAMES, tmp_path / "a.glb", filming=filming)[0]), Glb(files[0], 0)
    assert np.abs(still.world(0) - np.eye(4)).max() == 0 < np.abs(travelling.world(0)[0, :3, 3]).max()
    wrist = next(at for at, each in enumerate(still.nodes) if each["name"] == "wrist.L")
    assert np.abs(travelling.world(0) @ still.world(wrist) - travelling.world(wrist))[:-1].max() < 1e-4


def test_a_gltf_holds_what_a_glb_does(moves, tmp_path):
    glb = Glb(write(moves[:1], NAMES, tmp_path / "a.glb")[0])
    text = json.loads(write(moves[:1], NAMES, tmp_path / "a.gltf")[0].read_text())
    assert base64.b64decode(text["buffers"][0].pop("uri").partition(",")[2]) == glb.binary
    assert text == glb.json


@needs_blender
def test_an_fbx_has_one_root_and_a_take_for_each_move_also_for_a_character_of_loose_parts(moves, tmp_path):
    two = [replace(each, clips={"a": each.clips["a"]}) for each in moves[:2]]
    sam, _ = write(two, NAMES, tmp_path / "cafe.fbx", filming=EACH)
    wave, _ = alone(find_look(VARIANTS["rigid parts"].write(tmp_path / "hero.glb")), "gesture name=wave")
    halves = [replace(wave, clips={"a": wave.clips["a"][at : at + 4]}) for at in (10, 20)]
    hero, _ = write(halves, {"a": "Hero"}, tmp_path / "a.fbx", filming=EACH)
    ours, theirs = in_blender(sam, hero)
    assert ours["roots"] == {"Armature": ["path"]} and list(ours["clips"]) == ["01_idle", "02_gesture"]
    for number, clip in enumerate(ours["clips"].values()):
        found = np.stack([clip[bone] for bone in BONES], axis=1)
        assert np.abs(found - wanted(two, "a", number, joins=not number)).max() < CLOSE_M
        assert (
            np.abs(np.stack([clip[each] for each in ARKIT_SHAPES], 1)[:-1] - two[number].face("a")).max()
            < 1e-3
        )
    for half, clip in zip(halves, theirs["clips"].values(), strict=True):
        assert furthest_m({name: each[:-1] for name, each in clip.items()}, our_joints([half])) < CLOSE_M


def test_a_users_character_keeps_its_own_bones(tmp_path):
    look = find_look(VARIANTS["unreal in centimetres"].write(tmp_path / "hero.glb"))
    move, _ = alone(look, "gesture name=wave")
    glb = Glb(write([move], {"a": "Hero"}, tmp_path / "a.glb", filming=EACH)[0])
    found = {node["name"]: z_up(glb.world(at)[:-1, :3, 3]) for at, node in enumerate(glb.nodes)}
    assert furthest_m(found, our_joints([move])) < 1e-4 and "path" not in found


def test_any_names_make_files_that_differ_and_stay_in_the_folder():
    names = ["../../Zoë", "zoe\u0308?", "///", "C:\\मीरा"]
    move = scenes.move(1, **dict.fromkeys("abcd", "sam"))
    found = files_for(splice([move], dict(zip("abcd", names, strict=True))), Path("out/a.fbx"), EACH)
    stems = "Zoë", "zoe\u0308_2", "Character", "C_मीरा"
    assert found[:-1] == [Path(f"out/a.{each}.fbx") for each in stems]


@pytest.mark.parametrize("theirs", ["a.Sam.glb", "a.glb.json"])
def test_nothing_is_written_if_a_file_of_the_users_is_in_the_way(moves, tmp_path, theirs):
    for name in theirs, "a.glb":
        (tmp_path / name).write_text("mine")
    with pytest.raises(WouldOverwrite) as refusal:
        write(moves[:1], NAMES, tmp_path / "a.glb", filming=EACH)
    assert refusal.value.files == [tmp_path / theirs]
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine", "mine"]


def test_the_command_leaves_the_named_file_alone_and_never_replaces_its_input(tmp_path, capsys):
    program, named = tmp_path / "a.glb.json", tmp_path / "b.glb"
    program.write_text("neutral\nidle @0 6")
    named.write_text("mine")
    command = ["export", str(program), "--look", "sam", "--per-character", "--no-root-motion", "--json", "-o"]
    assert main([*command, str(tmp_path / "a.glb"), "--force"]) == 2
    assert "an input of this command" in "".join(capsys.readouterr())
    assert main([*command, str(named)]) == 0 and named.read_text() == "mine"
    *_, sheet = json.loads(capsys.readouterr().out)["files"]
    assert json.loads(Path(sheet).read_text())["root_motion"] is False


@pytest.mark.parametrize(
    "name, filming, message",
    [
        ("a.bvh", EACH, "always one file for each"),
        ("a.mp4", EACH, r"go in \.glb"),
        ("a.glb", Filming(root_motion=False), "a file for each character"),
    ],
)
def test_options_that_make_no_sense_are_refused(tmp_path, name, filming, message):
    with pytest.raises(BadInput, match=message):
        write([], NAMES, tmp_path / name, filming=filming)


@pytest.mark.parametrize("suffix", [".glb", ".bvh"])
def test_an_export_never_holds_a_clip_longer_than_a_move(moves, tmp_path, monkeypatch, suffix):
    lengths, made = [], Clip.__init__
    monkeypatch.setattr(
        Clip, "__init__", lambda clip, *a, **k: made(clip, *a, **k) or lengths.append(len(clip))
    )
    write([moves[0]] * 3, NAMES, tmp_path / f"a{suffix}")
    assert max(lengths) == FRAMES
