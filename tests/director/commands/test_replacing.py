"""No command loses a file of the user's."""

from pathlib import Path

import pytest
import trimesh

from core import DirectorError, finish
from render import Studio
from render.export.target import SUFFIXES
from tests.captures import bvh_text
from tests.render.export import scenes
from tests.scenes import listing, make_scene

NOD = "neutral\ngesture name=nod\n"


@pytest.fixture
def scene(director):
    with make_scene(Path("s.scene")) as production:
        for line in ("Oh, no.", "Why?"):
            finish(production.write(line, "smiles"))
            production.accept()
        production.commit()
    return "s.scene"


@pytest.mark.parametrize(
    ("command", "file"),
    [
        *((("export", "nod.txt", "-o", f"mine{suffix}"), f"mine{suffix}") for suffix in SUFFIXES),
        *(
            (("animate", "nods", "-o", f"mine{suffix}"), f"mine{suffix}")
            for suffix in (".txt", ".json", ".glb")
        ),
        (("sheets", "bodies", "-o", "."), "bodies.png"),
    ],
)
def test_a_file_of_the_users_stops_the_command(director, command, file):
    Path("nod.txt").write_text(NOD)
    Path(file).write_text("mine")
    ran = director(*command)
    assert ran.status == 2 and f"{file} already exists" in ran.err and "--force" in ran.err
    assert Path(file).read_text() == "mine" and listing(Path()) == sorted([file, "nod.txt"])


@pytest.mark.parametrize(
    "command", [("export", "s.scene", "-o", "a.fountain"), ("animate", "nods", "--planner", "-o", "a.txt")]
)
def test_an_output_is_replaced_freely_until_it_is_edited(director, scene, command):
    file = Path(command[-1])
    assert director(*command).status == director(*command).status == 0
    file.write_text(edited := file.read_text() + "\nMy note.\n")
    assert director(*command).status == 2 and file.read_text() == edited
    assert director(*command, "--force").status == 0 and "My note" not in file.read_text()


def test_a_capture_with_the_name_of_a_second_bvh_stops_them_all(director, scene):
    (mine := Path("s.2-Maya.bvh")).write_text("mine")
    ran = director("export", scene, "-o", "s.bvh")
    assert ran.status == 2 and f"{mine} already exists" in ran.err and "--force" in ran.err
    assert mine.read_text() == "mine" and not Path("s.bvh").exists()
    assert director("export", scene, "-o", "s.bvh", "--force").status == 0
    assert director("export", scene, "-o", "s.bvh").status == 0 and mine.read_text().startswith("HIERARCHY")


def test_not_even_force_replaces_an_input_or_a_scene(director):
    Path("walk.bvh").write_text(bvh_text())
    Path("nod.txt").write_text(NOD)
    Path("link.bvh").symlink_to("walk.bvh")
    trimesh.creation.box().export("crate.glb")
    Path("yard.toml").write_text(
        '[[things]]\nkind = "mesh"\nname = "crate"\nfile = "crate.glb"\nat = [2, 2]\n'
    )
    make_scene(Path("scene.txt")).close()
    before = {each: each.read_bytes() for each in Path().iterdir()}
    for command, why in (
        (("export", "walk.bvh", "-o", "walk.bvh"), "an input"),
        (("export", "link.bvh", "-o", "walk.bvh"), "an input"),
        (("export", "nod.txt", "--set", "yard.toml", "-o", "crate.glb"), "an input"),
        (("animate", "nods", "--planner", "-o", "scene.txt"), "is a scene"),
    ):
        ran = director(*command, "--force")
        assert ran.status == 2 and why in ran.err, ran.err
    assert {each: each.read_bytes() for each in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["mine.bvh", "mine.fountain"])
def test_the_studio_replaces_a_file_of_the_users_only_with_force(tmp_path, name):
    (file := tmp_path / name).write_text("mine")
    moves = [scenes.move(1, a="sam")]
    with Studio() as studio:
        with pytest.raises(DirectorError, match="already exists"):
            studio.export(moves, scenes.NAMES, file)
        assert file.read_text() == "mine"
        assert studio.export(moves, scenes.NAMES, file, force=True) == [file] and file.read_text() != "mine"
