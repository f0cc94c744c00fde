from importlib import resources
from itertools import combinations

import pytest
from pydantic import ValidationError

from core.body.build import build_body
from core.body.look import Face, Look, find_look, looks, read_look
from core.errors import BadInput


def test_a_full_cast_can_all_look_unlike_each_other():
    assert len(looks()) >= 8
    for one, other in combinations(looks().values(), 2):
        assert one.proportions != other.proportions
        assert one.hair != other.hair
        assert not set(one.clothes) & set(other.clothes)


@pytest.mark.parametrize(("name", "height_m"), [("sam", 1.79), ("maya", 1.67), ("child", 1.27)])
def test_heights(name, height_m):
    assert build_body(find_look(name)).height == pytest.approx(height_m, abs=0.01)


def test_a_look_survives_being_stored_and_needs_no_face():
    stored = find_look("MAYA").model_dump(mode="json")
    assert Look(**stored) == find_look("maya")
    del stored["face"]
    assert Look(**stored).face == Face()
    with pytest.raises(ValidationError):
        Look(**stored, face={"nose": 3})


def test_an_unknown_look_names_the_nearest():
    with pytest.raises(BadInput, match="did you mean 'maya'"):
        find_look("mya")


def test_a_look_is_read_however_it_was_saved_and_a_wrong_one_says_where(tmp_path):
    text, file = (resources.files("core.body") / "looks/sam.toml").read_text(), tmp_path / "sam.toml"
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert read_look(file) == find_look("sam")
    file.write_text(text.replace("gender = 0.0", "gender = 7").replace("skin =", "skn ="))
    with pytest.raises(BadInput, match=r"sam\.toml is not a look: proportions\.gender: .*skn"):
        read_look(file)
    file.write_text("skin = ")
    with pytest.raises(BadInput, match="is not a look"):
        read_look(file)
