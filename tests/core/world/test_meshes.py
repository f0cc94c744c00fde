"""Users' mesh files: their shapes, colours and units, and that no set is stored that can't be opened."""

import base64
import io
import json
import struct
from dataclasses import replace

import DracoPy
import meshopt
import numpy as np
import pytest
import trimesh
from PIL import Image

from core.base.errors import BadInput
from core.base.mesh_files.cache import keep_mesh, mesh_file
from core.base.progress import finish
from core.world.meshes import import_mesh, load_mesh
from core.world.set_files import read_set
from core.world.things import Set
from tests.scenes import make_scene, reopen

CUBE = trimesh.creation.box((2, 2, 2))
TAN, LINEAR_TAN = [0xC0, 0x80, 0x40], [0.5271, 0.2159, 0.0513]
COMPONENTS = {"int16": 5122, "uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0.1 0.9\nusemtl paint\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\n"


class Gltf:
    """Writes a glTF of one cube, which its node scales to 0.6 × 0.4 × 0.2 m."""

    def __init__(self, points=None, **about):
        self.binary, self.primitive, self.node = b"", {}, {"mesh": 0, "scale": [0.3, 0.1, 0.2]}
        self.tree = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "nodes": [self.node]}
        self.tree |= {"meshes": [{"primitives": [self.primitive]}], "scenes": [{"nodes": [0]}]}
        points = np.float32(CUBE.vertices) if points is None else points
        self.primitive["attributes"] = {"POSITION": self.accessor(points, **about)}
        self.primitive["indices"] = self.accessor(np.uint32(CUBE.faces).reshape(-1, 1))

    def view(self, data):
        self.tree["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        )
        self.binary += data + bytes(-len(data) % 4)
        return len(self.tree["bufferViews"]) - 1

    def accessor(self, rows, **about):
        kind = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        found = {"bufferView": self.view(rows.tobytes()), "count": len(rows), "type": kind}
        self.tree["accessors"].append(found | {"componentType": COMPONENTS[rows.dtype.name]} | about)
        return len(self.tree["accessors"]) - 1

    def paint(self, **surface):
        self.tree["materials"], self.primitive["material"] = [{"pbrMetallicRoughness": surface}], 0
        self.primitive["attributes"]["TEXCOORD_0"] = self.accessor(np.full((8, 2), 0.25, "f4"))
        return self

    def write(self, file):
        self.tree["buffers"] = [{"byteLength": len(self.binary)}]
        if file.suffix == ".gltf":
            self.tree["buffers"][0]["uri"] = f"data:;base64,{base64.b64encode(self.binary).decode()}"
            file.write_text(json.dumps(self.tree))
            return file
        text = json.dumps(self.tree).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return file


def with_draco():
    gltf, packed = Gltf(), DracoPy.encode(CUBE.vertices, CUBE.faces)
    for accessor in gltf.tree["accessors"]:
        del accessor["bufferView"]
    about = {"bufferView": gltf.view(packed), "attributes": {"POSITION": 0}}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": about}
    return gltf


def quantized():
    gltf = Gltf(np.int16(np.c_[CUBE.vertices * 32767, np.zeros(8)]), normalized=True, type="VEC3")
    gltf.tree["bufferViews"][0]["byteStride"] = 8
    return gltf


def with_meshopt():
    gltf = quantized()
    for view, rows, mode, stride in (
        (0, np.frombuffer(gltf.binary, "i2", 32).reshape(8, 4), "ATTRIBUTES", 8),
        (1, np.uint32(CUBE.faces).ravel(), "TRIANGLES", 4),
    ):
        packed = gltf.tree["bufferViews"][gltf.view(meshopt.encode_gltf_buffer(rows, mode))]
        about = packed | {"count": len(rows), "byteStride": stride, "mode": mode}
        gltf.tree["bufferViews"][view] |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": about}}
    return gltf


def skinned():
    """A skin's own node is ignored, and its scale comes from the joint and the bind matrix."""
    gltf = Gltf()
    gltf.node |= {"skin": 0, "scale": [9, 9, 9], "children": [1]}
    gltf.tree["nodes"].append({"scale": [1 / 9] * 3})
    bind = gltf.accessor(np.float32(np.diag([0.3, 0.1, 0.2, 1]).reshape(1, 16)))
    gltf.tree["skins"] = [{"joints": [1], "inverseBindMatrices": bind}]
    gltf.primitive["attributes"]["JOINTS_0"] = gltf.accessor(np.zeros((8, 4), "u1"))
    gltf.primitive["attributes"]["WEIGHTS_0"] = gltf.accessor(np.tile(np.float32([1, 0, 0, 0]), (8, 1)))
    return gltf


def mirrored():
    gltf = Gltf()
    gltf.node["scale"][0] *= -1
    return gltf


def colours_of(file):
    """Those that its points show, with their textures."""
    found = load_mesh(import_mesh(file)[0])
    colours = 255 * found.colours
    if found.texturing:
        ((texture,), uv) = found.texturing.textures, found.texturing.uv
        column, row = (uv * texture.open().size).astype(int).T
        colours = found.colours * np.asarray(texture.open())[row, column]
    return np.unique(colours.round(), axis=0).tolist()


def picture():
    """Tan at its top left, and blue elsewhere."""
    image, stream = Image.new("RGB", (2, 2), "blue"), io.BytesIO()
    image.putpixel((0, 0), tuple(TAN))
    image.save(stream, "png")
    return stream.getvalue()


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
@pytest.mark.parametrize("make", [Gltf, with_draco, quantized, with_meshopt, skinned, mirrored])
def test_a_gltf_gives_the_same_solid_however_it_is_packed(tmp_path, make, suffix):
    digest, size = import_mesh(make().write(tmp_path / f"block{suffix}"))
    found = load_mesh(digest)
    assert size == pytest.approx((0.6, 0.4, 0.2), abs=0.001)
    assert trimesh.Trimesh(found.points, found.triangles).volume == pytest.approx(1, abs=0.01)
    assert not len(found.colours)


def test_gltf_factors_and_vertex_colours_are_linear_and_textures_are_srgb(tmp_path):
    file = tmp_path / "block.glb"
    assert colours_of(Gltf().paint().write(file)) == [[255, 255, 255]]
    assert colours_of(Gltf().paint(baseColorFactor=[*LINEAR_TAN, 1]).write(file)) == [TAN]
    assert colours_of(Gltf().paint(baseColorFactor=[0.0015, 0.003, 0.006, 1]).write(file)) == [[5, 10, 18]]

    gltf = Gltf().paint(baseColorFactor=[1, 1, 0, 1])
    painted = np.uint16(np.tile(LINEAR_TAN, (8, 1)) * 65535)
    gltf.primitive["attributes"]["COLOR_0"] = gltf.accessor(painted, normalized=True)
    assert colours_of(gltf.write(file)) == [[*TAN[:2], 0]]

    gltf = Gltf().paint(baseColorTexture=(texture := {"index": 0}))
    gltf.tree |= {"textures": [{"source": 0}], "images": [{"bufferView": gltf.view(picture())}]}
    assert colours_of(gltf.write(file)) == [TAN]
    texture["extensions"] = {"KHR_texture_transform": {"offset": [0.5, 0]}}
    assert colours_of(gltf.write(file)) == [[0, 0, 255]]


def textured(image, **material):
    """A cube whose front shows the whole image."""
    image.save(stream := io.BytesIO(), "png")
    gltf = Gltf().paint(baseColorTexture={"index": 0})
    gltf.primitive["attributes"]["TEXCOORD_0"] = gltf.accessor(
        np.float32(CUBE.vertices[:, :2] * [0.5, -0.5] + 0.5)
    )
    gltf.tree |= {"textures": [{"source": 0}], "images": [{"bufferView": gltf.view(stream.getvalue())}]}
    gltf.tree["materials"][0] |= material
    return gltf


def test_a_texture_is_kept_within_limits_and_cuts_out_only_if_its_material_says_so(tmp_path):
    def kept(image, **material):
        digest, _ = import_mesh(textured(image, **material).write(tmp_path / "block.glb"))
        return load_mesh(digest).texturing.textures[0]

    clear = Image.new("RGBA", (4, 4), (9, 9, 9, 0))
    assert kept(clear, alphaMode="MASK").cuts_out and not kept(clear).cuts_out
    assert kept(Image.new("RGB", (4096, 16))).open().size == (2048, 8)


@pytest.mark.parametrize(
    "spoilt", [{"texture_0": np.zeros(9, "u1")}, {"slots": np.full(12, 3)}, {"uv": np.zeros(2)}]
)
def test_a_stored_mesh_with_a_damaged_texture_is_refused(tmp_path, spoilt):
    digest, _ = import_mesh(textured(Image.new("RGB", (2, 2))).write(tmp_path / "block.glb"))
    with np.load(mesh_file(digest)) as arrays:
        np.savez(stream := io.BytesIO(), **{**arrays, **spoilt})
    with pytest.raises(BadInput, match="damaged"):
        load_mesh(keep_mesh(stream.getvalue()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("material", "colours"),
    [
        ("newmtl paint\nKd 0.753 0.502 0.251", [TAN]),
        ("# Blender 4.2 MTL File\nnewmtl paint\nKd {} {} {}".format(*LINEAR_TAN), [TAN]),
        ("newmtl paint\nKd 0 0 0\nmap_Kd C:\\art\\skin.png", [TAN]),
        ("newmtl paint\nmap_Kd ../outside.png", []),
        ("newmtl other\nKd 1 0 0", []),
    ],
)
def test_an_objs_materials(tmp_path, material, colours, encoding):
    (folder := tmp_path / "mine").mkdir()
    (folder / "skin.png").write_bytes(picture())
    (tmp_path / "outside.png").write_bytes(picture())
    (folder / "thing.mtl").write_text(material, encoding, newline="\r\n")
    (folder / "thing.obj").write_text(f"mtllib thing.mtl\n{TETRAHEDRON}", encoding, newline="\r\n")
    assert colours_of(folder / "thing.obj") == colours


def test_an_objs_polygons_and_vertex_colours(tmp_path):
    corners = "".join(
        f"v\t{x} {y} 0 0.753 0.502 0.251\n" for x, y in ((0, 0), (2, 0), (2, 1), (1, 2), (0, 1))
    )
    (file := tmp_path / "sign.obj").write_text(f"{corners}  f 1 2 3 4 5 # the front\n")
    assert colours_of(file) == [TAN]
    assert len(load_mesh(import_mesh(file)[0]).triangles) == 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda gltf: gltf.tree.update(extensionsRequired=["ACME_squeeze"]), "extension ACME_squeeze"),
        (lambda gltf: gltf.tree["accessors"][0].pop("bufferView"), "all in one place"),
        (lambda gltf: gltf.tree["accessors"][1].update(count=600_003), "200,000 triangles"),
        (lambda gltf: gltf.tree["accessors"][0].update(count=4), "is broken"),
        (lambda gltf: gltf.primitive.update(mode=1), "no triangles"),
    ],
)
def test_a_mesh_that_cant_be_used_is_refused_with_its_cause(tmp_path, spoil, cause):
    spoil(gltf := Gltf())
    with pytest.raises(BadInput, match=cause):
        import_mesh(gltf.write(tmp_path / "block.glb"))


@pytest.mark.parametrize(("edge", "room"), [(90, ""), (8, "room = [6, 5, 3]"), (0.002, "")])
def test_a_mesh_in_other_units_is_refused_until_it_has_a_size(tmp_path, path, edge, room):
    trimesh.creation.box([edge] * 3).export(tmp_path / "crate.obj")
    (file := tmp_path / "store.toml").write_text(f'{room}\nthings = [{{ file = "crate.obj", at = [2, 1] }}]')
    with pytest.raises(BadInput, match=r"units.*`size`"):
        read_set(file)
    file.write_text(file.read_text().replace("at =", "size = [0.9, 0.9, 0.9], at ="))
    make_scene(path, set_name=read_set(file)).close()
    with reopen(path) as production:
        assert finish(production.floor_plan()).set.things[0].size == (0.9, 0.9, 0.9)


def test_a_thing_that_is_stacked_past_the_limits_is_refused(tmp_path):
    things = '{ kind = "table", at = [3, 3, 49.5] }, { kind = "cup", at = [3, 3], on = "table" }'
    (file := tmp_path / "tower.toml").write_text(f"things = [{things}]")
    with pytest.raises(BadInput, match="The cup would be past a set's limits"):
        read_set(file)


@pytest.mark.parametrize(
    "asked", [{"set_name": Set(light="noon")}, {"set_name": Set(room=(60, 5, 3))}, {"word_filter": "yes"}]
)
def test_no_scene_is_made_that_could_not_be_opened(path, asked):
    with pytest.raises(BadInput) as refusal:
        make_scene(path, **asked)
    assert "damaged" not in str(refusal.value) and not path.exists()


def test_no_floor_plan_is_kept_that_could_not_be_opened(path):
    with make_scene(path, set_name="cafe") as production:
        plan = finish(production.floor_plan())
        with pytest.raises(BadInput, match="limits"):
            finish(production.rearrange(replace(plan, set=replace(plan.set, marks={"far": (70, 0)}))))
        assert finish(production.floor_plan()).set == plan.set
