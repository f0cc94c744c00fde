import pytest

from benchmarks.props import tried
from core.scene.breakdown.mentions import NOUNS
from core.scene.breakdown.shapes import shape_for
from core.world.props import can
from core.world.set_files import ThingForm, set_from_stored, set_to_stored, with_thing
from core.world.things import KINDS, SHAPES, Set

STAGE = with_thing(Set(), ThingForm(kind="Bowl", at=[0, 0]))


def test_a_shape_is_written_as_a_kind_and_is_stored():
    (bowl,) = STAGE.things
    assert (bowl.name, bowl.kind, bowl.shape, bowl.size) == ("bowl", "plate", "bowl", SHAPES["bowl"].size)
    assert set_from_stored(set_to_stored(STAGE)) == STAGE


@pytest.mark.parametrize("shape", ["pot", "tureen"])
def test_a_stored_shape_must_be_one_of_its_kinds(shape):
    stored = set_to_stored(STAGE)
    stored["things"][0]["shape"] = shape
    with pytest.raises(ValueError, match=f"no plate has: '{shape}'"):
        set_from_stored(stored)


@pytest.mark.parametrize(
    ("shape", "use", "has_it"), [("pot", "pour", True), ("photo", "read", True), ("ball", "eat", False)]
)
def test_a_shape_has_the_uses_that_suit_it(shape, use, has_it):
    assert can(with_thing(Set(), ThingForm(kind=shape, at=[0, 0])).things[0], use) == has_it


def test_a_pot_pours():
    assert tried("pour", 0, "pot mug")[2].ok


@pytest.mark.parametrize(
    ("name", "kind", "shape"),
    [
        ("kettle", "bottle", "pot"),
        ("sandwiches", "apple", "sandwich"),
        ("blue_towel", "letter", "cloth"),
        ("watering_can", "bottle", "pot"),
        ("ring_binder", "keys", "keys"),
        ("invoice", "letter", "letter"),
    ],
)
def test_a_name_chooses_a_shape_of_its_own_kind(name, kind, shape):
    assert shape_for(name, kind) == shape


def test_each_noun_has_one_kind_which_its_shape_is_of():
    kinds = {name.replace(" ", "_"): kind for name, kind in NOUNS["compounds"].items()}
    for table in ("same", "stand_ins", "ambiguous"):
        for kind, words in NOUNS[table].items():
            assert not kinds.keys() & set(words.split())
            kinds |= dict.fromkeys(words.split(), kind)
    assert set(kinds.values()) <= set(KINDS)
    for shape, words in NOUNS["shapes"].items():
        assert {kinds[each] for each in words.split()} == {SHAPES[shape].kind}
