"""Reading a user's character: its bones, its size, its face, and the files that are refused."""

import json
from dataclasses import replace

import numpy as np
import pytest

import render  # noqa: F401  It offers the converter for FBX.
from core.base.errors import BadInput
from core.body.avatar.loading import load_avatar
from core.body.avatar.look_fields import notes_on
from core.body.build import build_body
from core.body.lookbook import find_look, save_look
from core.world.expressions import mixture
from core.world.mouth import SHAPES
from tests.avatars.rigs import FINGERS, SIDED, VARIANTS, Rig, write_glb


@pytest.fixture(autouse=True)
def own_meshes(tmp_path, monkeypatch):
    """Nothing here needs Anny, so the whole cache can be empty."""
    monkeypatch.setenv("DIRECTOR_CACHE", str(tmp_path / "cache"))


def look_of(rig, folder, toml=None):
    file = rig.write(folder / "hero.glb")
    if toml is not None:
        (file := folder / "hero.toml").write_text(f'file = "hero.glb"\n{toml}')
    return find_look(file)


@pytest.mark.parametrize("name", VARIANTS)
def test_each_kind_of_rig_gives_its_bones_and_the_same_body(name, tmp_path):
    rig = VARIANTS[name]
    look = look_of(rig, tmp_path)
    rigged, body, roles = load_avatar(look.avatar), build_body(look), rig.bones()
    names = rigged.model.names
    wanted = {role: rig.name(role) for role in roles if role.split(".")[0] in (*SIDED, "pelvis", "head")}
    assert {role: names[node] for role, node in rigged.bones.roles.items()} == wanted
    assert {finger: names[chain[2]] for finger, chain in rigged.bones.fingers["R"].items()} == {
        finger: rig.name(f"{finger}3.R") for finger in FINGERS if "fingers" not in rig.without
    }
    assert body.height == pytest.approx(0.72 + 0.8 * rig.legs + 0.22 * rig.head, abs=0.005)
    assert (body.leg, body.arm) == pytest.approx((0.8 * rig.legs, 0.54 * rig.arms), abs=0.005)
    # It stands on the floor with its arms hanging, its left on the left and its toes ahead.
    assert body.joint("foot.L") == pytest.approx([0.1, 0.01, 0.1], abs=0.01)
    assert body.joint("wrist.L")[:2] == pytest.approx(body.joint("upperarm01.L")[:2])
    assert body.spots["tip.L"].place[1] == pytest.approx(-0.18, abs=0.015)
    assert body.capsules["chest"].radius == pytest.approx(0.1, abs=0.005)


def test_a_look_names_bones_and_a_height_and_keeps_them_when_it_is_saved(tmp_path):
    # With every bone on the root, neither the names nor the hierarchy say anything.
    rig = Rig("numbers", root=True, without=("fingers", "neck"))
    rig = replace(rig, parents=dict.fromkeys(set(rig.bones()) - {"root", "head"}, "root"))
    with pytest.raises(BadInput, match=r"no bone was found for head, hip.L, .* \[bones\].*Bone.000"):
        look_of(rig, tmp_path)
    lines = "".join(f'{role} = "{rig.name(role)}"\n' for role in rig.bones() if role not in ("root", "spine"))
    look = look_of(rig, tmp_path, f'like = "maya"\nheight_m = 1.2\n[bones]\n{lines}')
    assert build_body(look).height == pytest.approx(1.2) and look.proportions.gender == 1
    (tmp_path / "hero.glb").unlink()
    assert save_look(look, "hero") == find_look("hero") and find_look("hero").avatar == look.avatar


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[bones]\nkne.L = "x"', "unknown role 'kne.L'; did you mean 'knee.L'"),
        ('[bones]\nknee.L = "mixamorig:LeftLg"', "did you mean 'mixamorig:LeftLeg'"),
        ('[bones]\nknee.L = "mixamorig:LeftUpLeg"\nhip.L = "mixamorig:LeftUpLeg"', "are in one place"),
        ("[bones]\nknee = 3", "bones: write each"),
        ("height_m = 40", "from 0.5 to 2.6"),
        ('[shapes]\nGrinn = "jawOpen"', "unknown shape 'Grinn'; did you mean 'Grin'"),
        ('[shapes]\nGrin = "jaw_opn"', "did you mean 'jawOpen'"),
    ],
)
def test_a_mistake_in_a_look_is_named(toml, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        look_of(Rig(shapes=("Grin",), without=("fingers",)), tmp_path, toml)


def weights(look, text):
    return load_avatar(look.avatar).face.weights(mixture(text)[None])[0].round(2).tolist()


def test_arkit_shapes_are_used_rather_than_visemes_and_a_look_adds_its_own(tmp_path):
    rig = Rig(shapes=("AK_25_JawOpen", "viseme_aa", "blendShape1.eyeBlink_L", "Grin", "Hat_A"))
    look = look_of(rig, tmp_path, "[shapes]\nGrin = { MouthSmile = 0.5 }")
    assert load_avatar(look.avatar).face.morphs == ((0, 0), (0, 2), (0, 3))
    assert weights(look, "jawOpen=0.3 eyeBlinkRight=1 mouthSmile=0.8") == [0.3, 0, 0.4]


def test_each_vowel_of_speech_shows_as_its_own_viseme(tmp_path):
    look = look_of(Rig(shapes=("vrc.v_aa", "vrc.v_ih", "vrc.v_oh", "vrc.v_ou", "vrc.v_pp")), tmp_path)
    shown = np.array([weights(look, SHAPES[each]) for each in ("ah", "ee", "oh", "oo", "closed")])
    assert (shown.diagonal() > 0.6).all() and (shown - np.diag(shown.diagonal()) < 0.25).all()


def test_a_vrms_expressions_and_terms_are_read(tmp_path):
    old = look_of(
        Rig(shapes=("x", "y"), vrm={"title": "Box", "author": "Ann", "commercialUssageName": "Disallow"}),
        tmp_path,
    )
    assert weights(old, "jawOpen=1 cheekSquint=1") == [0.5, 0.5]
    assert "Box is by Ann. Its terms: commercial use: not allowed." in notes_on(old)[-1]
    new = look_of(
        Rig(shapes=("x", "y"), vrm={"name": "Box", "authors": ["Ann"], "licenseUrl": "the terms"}), tmp_path
    )
    assert weights(new, "jawOpen=1 cheekSquint=0.8") == [0.1, 0.4]
    assert all(
        each in notes_on(new)[-1] for each in ("only author", "credit: required", "Licence: the terms")
    )


def test_a_face_with_no_shapes_has_its_jaw_or_is_said_to_be_still(tmp_path):
    assert "speaks with its jaw bone" in notes_on(look_of(Rig(jaw=True), tmp_path))[0]
    assert "Its face will not move" in notes_on(look_of(Rig(), tmp_path))[0]


def linked(folder, buffer="hero.bin", image="paint.png"):
    """A .gltf in a folder of its own. Its buffer and its image lie in the folder above."""
    tree, binary = Rig(without=("fingers",)).gltf()
    view = tree["bufferViews"][tree["images"][0]["bufferView"]]
    (folder / "hero.bin").write_bytes(binary)
    (folder / "paint.png").write_bytes(binary[view["byteOffset"] :][: view["byteLength"]])
    tree["buffers"][0]["uri"], tree["images"] = buffer, [{"uri": image}]
    (folder / "model").mkdir()
    (folder / "model/hero.gltf").write_text(json.dumps(tree))
    return folder / "model/hero.gltf"


@pytest.mark.parametrize(
    "form", ["../{}", "%2e%2e/{}", "FOLDER/{}", "file://FOLDER/{}", "https://host.invalid/{}", "link/{}"]
)
def test_nothing_is_read_from_outside_the_models_folder(form, tmp_path):
    form = form.replace("FOLDER", str(tmp_path))
    file = linked(tmp_path, form.format("hero.bin"), form.format("paint.png"))
    (file.parent / "link").symlink_to(tmp_path)
    with pytest.raises(BadInput, match="which is not in its folder"):
        find_look(file)
    (tmp_path / "hero.bin").rename(file.with_name("hero.bin"))
    assert notes_on(find_look(file))[1].endswith("can't be read: paint.png.")
    # Once it is put in the folder it is found, though the model itself has not changed.
    (tmp_path / "paint.png").rename(file.with_name("paint.png"))
    assert len(notes_on(find_look(file))) == 1


def test_a_second_character_and_a_floor_are_left_out(tmp_path):
    tree, binary = Rig(without=("fingers",)).gltf()
    nodes, count = tree["nodes"], len(tree["nodes"])
    nodes += [{**each, "children": [count + at for at in each.get("children", ())]} for each in nodes]
    nodes[-1] |= {"name": "twin", "skin": 1}
    nodes.append({"name": "floor", "mesh": 0})
    tree["skins"].append({**tree["skins"][0], "joints": [count + at for at in tree["skins"][0]["joints"]]})
    tree["scenes"][0]["nodes"] += [count, 2 * count - 1, 2 * count]
    look = find_look(write_glb(tmp_path / "hero.glb", tree, binary))
    assert notes_on(look)[1].endswith("are left out: twin, floor.")


def _without_skin(tree):
    for node in tree["nodes"]:
        node.pop("skin", None)


def _in_a_circle(tree):
    tree["nodes"][4]["children"] = [0]


def _statue(tree):
    tree["nodes"], tree["scenes"] = [{"mesh": 0}], [{"nodes": [0]}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (_without_skin, "no skeleton"),
        (_statue, "no skeleton"),
        (_in_a_circle, "in a circle"),
        (lambda tree: tree["nodes"].extend([{}] * 2000), "limit of 2,000 bones"),
        (lambda tree: tree["accessors"][4].update(count=700_000), "limit of 200,000 triangles"),
        (lambda tree: tree["accessors"][3].update(count=10**9), "limit of 600,000 vertices"),
        (lambda tree: tree["bufferViews"][0].update(byteLength=10**6), "cut short"),
        (lambda tree: tree["materials"][0].update(normalTexture={"index": 4}), "a texture that is not in"),
        (lambda tree: tree["meshes"][0]["primitives"][0].update(material=3), "is broken"),
        (lambda tree: tree["nodes"][0].update(scale=[1.2, 1, 1]), "'mixamorig:Hips' is scaled more one way"),
        (lambda tree: tree["skins"][0].update(joints=[0]), "is broken"),
        (lambda tree: tree.update(extensionsRequired=["ACME_hair"]), "needs the glTF extension ACME_hair"),
    ],
)
def test_a_model_that_cannot_be_cast_is_refused_with_the_cause(change, message, tmp_path):
    tree, binary = Rig(without=("fingers",)).gltf()
    change(tree)
    with pytest.raises(BadInput, match=f"hero.glb can't be cast: .*{message}"):
        find_look(write_glb(tmp_path / "hero.glb", tree, binary))


def test_a_file_that_is_too_big_cut_short_or_no_model_is_refused(tmp_path):
    whole = Rig().write(tmp_path / "hero.vrm").read_bytes()
    for name, content, size, message in (
        ("big.vrm", whole, 100_000_001, "the limit is 100 MB"),
        ("short.vrm", whole, len(whole) // 2, "cut short"),
        ("empty.glb", b"", 0, "is no .glb file"),
        ("text.fbx", b"; FBX 7.4.0 project file", 24, "export it as binary FBX"),
    ):
        with (tmp_path / name).open("wb") as stream:
            stream.write(content)
            stream.truncate(size)
        with pytest.raises(BadInput, match=message):
            find_look(tmp_path / name)
