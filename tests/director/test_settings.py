"""The configuration file, the app's memory, and the table of keys."""

from pathlib import Path

import pytest

from director.config.keys import KEYS, shown
from director.config.recent import Memory, Recent, recall, remember_scene
from director.config.settings import read_settings

DOCS = Path(__file__).parents[2] / "docs" / "desk.md"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "config.toml").write_bytes(text.encode(encoding))
    return read_settings(tmp_path / "config.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_can_be_swapped_and_written_as_they_are_printed(tmp_path, encoding):
    settings = read(tmp_path, 'theme = "light"\r\n[keys]\r\nnext = "a"\r\naccept = "n, %"', encoding)
    assert (settings.theme, settings.problems) == ("light", ())
    assert settings.keys == {"next": "a", "accept": "n,percent_sign"}


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("theme = ", "can't be read"),
        ('them = "dark"', "did you mean 'theme'"),
        ("theme = [1]", "dark, light"),
        ("keys = 3", "is a table"),
        ('[keys]\nnxt = "N"', "did you mean 'next'"),
        ('[keys]\nnext = "control-n"', "names no key"),
        ("[keys]\nnext = 3", "names no key"),
        ('[keys]\nnext = "a"', "the key for accept"),
    ],
)
def test_a_mistake_is_named_and_left_out(tmp_path, text, complaint):
    settings = read(tmp_path, text)
    assert complaint in settings.problems[0] and not settings.keys and settings.theme is None


def test_memory_forgets_scenes_that_are_gone_and_survives_damage(own_folder):
    Path("here.scene").touch()
    for name in "here.scene", "gone.scene", "here.scene":
        remember_scene(Recent(name, "", "", 0))
    assert [each.path for each in recall().recent] == ["here.scene"]
    for damage in b"", b"\xff{", b"[]", b'{"recent": [1]}':
        (own_folder / "config" / "memory.json").write_bytes(damage)
        assert recall() == Memory()


def test_the_manual_lists_every_key():
    manual = DOCS.read_text(encoding="utf-8")
    assert [
        name
        for name, key in KEYS.items()
        if f"| `{shown(key.keys)}` | {key.about} | `{name}` |" not in manual
    ] == []
