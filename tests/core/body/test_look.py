from importlib import resources
from itertools import combinations

import pytest
from pydantic import ValidationError

from core.base.errors import BadInput
from core.body.build import build_body
from core.body.look import Face, Look, Sizes
from core.body.lookbook import find_look, looks, own_files, read_look, save_look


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
    with pytest.raises(BadInput, match=r"sam\.toml is not a look: proportions\.gender should .*skn"):
        read_look(file)
    file.write_text("skin = ")
    with pytest.raises(BadInput, match="is not a look"):
        read_look(file)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('like = "mya"', "like: unknown look 'mya'; did you mean 'maya'"),
        ('like = "sam"\nstyle = "toi"\nskin = 3', "did you mean 'toy'.*skin should be a valid string"),
        (
            'like = "sam"\nclothes = [{ kind = "cote", color = "#112233" }]',
            "did you mean 'coat'.*did you mean 'colour'",
        ),
        ('like = "sam"\nhair = "bob"', "hair should be a table"),
        (
            'like = "sam"\n[sizes]\nhead = 3\nlegs = nan',
            "sizes.head should be less than or equal to 1.25; sizes.legs",
        ),
        ("", "age_years is missing"),
        ("", 'such as like = "sam"'),
    ],
)
def test_all_that_is_wrong_with_a_look_is_said_at_once(tmp_path, text, words):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(BadInput, match=words):
        read_look(tmp_path / "a.toml")


@pytest.mark.parametrize("name", looks())
def test_a_saved_look_reads_back_the_same(name):
    look = find_look(name, "ink").but(sizes=Sizes(neck=1.2))
    assert save_look(look, "Ünï 2") == find_look("ÜNÏ_2") == look.but(name="ünï_2")


@pytest.mark.parametrize("name", ["", "../up", "a/b", "sam", "taken", "x" * 41])
def test_a_look_is_never_saved_over_another_or_outside_its_folder(name):
    save_look(find_look("boy"), "taken")
    with pytest.raises(BadInput):
        save_look(find_look("maya"), name)
    assert [find_look(each).age_years for each in own_files()] == [10]
