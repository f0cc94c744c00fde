from pathlib import Path

import pytest
from PIL import Image

from core import Production, finish
from core.base.files import data_dir
from tests.render.export.glb_reader import Glb
from tests.scenes import make_scene

ADA = 'like = "maya"\nstyle = "Toys"\nhair = { kind = "Crew cut" }\n[sizes]\nhead = 1.1\n'


def test_a_scene_keeps_a_look_whose_file_is_gone(director):
    Path("ada.toml").write_text(ADA)
    made = director("new", "a.scene", "--situation", "A lab.", "--cast", "Ada=ada.toml", "Death", "--json")
    assert [(each["look"], each["style"]) for each in made.json["cast"]] == [
        ("ada", "toy"),
        ("death", "body"),
    ]
    Path("ada.toml").unlink()
    with Production.open("a.scene") as production:
        look = production.scene.cast[0].look
    assert (look.hair.kind, look.hair.colour, look.sizes.head) == ("crew_cut", "#4a2e22", 1.1)


def test_own_looks_are_listed_and_a_wrong_one_is_named(director):
    data_dir("looks").mkdir()
    data_dir("looks", "Ada.toml").write_text(ADA)
    data_dir("looks", "bad.toml").write_text('like = "maya"\nskin = "red"\n')
    ran = director("looks", "--json")
    assert ran.json[-1]["name"] == "ada" and ran.json[-1]["height_m"] < 1.4
    assert "bad.toml is not a look: skin should be a colour" in ran.err
    assert director("animate", "waves", "--planner", "--look", "bad").status == 2


def test_a_scene_is_exported_in_a_style_and_left_as_it_was(director):
    with make_scene(Path("a.scene")) as production:
        finish(production.run(2))
        restyled = finish(production.restyled("toy"))
        assert [take.move for take, _ in restyled] == [
            take.move for turn in production.turns() for take in turn.moves
        ]
        assert all(take.report.ok for take, _ in restyled)
    before = Path("a.scene").read_bytes()
    assert director("export", "a.scene", "-o", "toys.glb", "--style", "toy").status == 0
    assert Glb(Path("toys.glb")).joints(0)["head"][:, 2].max() < 1.2
    assert Path("a.scene").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("new", "a.scene", "--situation", "x", "--cast", "A", "--style", "flatt"), "did you mean 'flat'"),
        (("sandbox", "nobody.toml"), "can't read nobody.toml"),
        (("sandbox",), "needs a terminal"),
        (("sheets", "figurs"), "did you mean 'figures'"),
    ],
)
def test_refusals(director, arguments, words):
    ran = director(*arguments)
    assert ran.status == 2 and words in ran.err
    assert not list(Path().iterdir())


def test_a_sheet_is_drawn(director):
    ran = director("sheets", "expressions", "--look", "boy", "--style", "flat", "-o", "out", "--json")
    with Image.open(ran.json["files"][0]) as sheet:
        assert sheet.width > 1500 and len(sheet.getcolors(1 << 24)) > 1000
