import pytest

from core.base.errors import BadInput
from core.models.weights.profiles import find_profile
from core.scene.record.cast import Casting, cast_people, with_script_cast

SMALL = find_profile("small").speaker


def cast(*texts):
    return cast_people([Casting.parse(text) for text in texts], SMALL)


@pytest.mark.parametrize(
    ("text", "casting"),
    [
        ("Sam", Casting("Sam")),
        ("Jo=maya", Casting("Jo", "maya")),
        ("Sam:upbeat", Casting("Sam", None, "upbeat")),
        ("Old Tom=sam:L24N1825+@0.35", Casting("Old Tom", "sam", "L24N1825+", 0.35)),
        (r"Unit\:7\=b@home:bleak@0,5", Casting("Unit:7=b@home", None, "bleak", 0.5)),
    ],
)
def test_a_casting_is_read(text, casting):
    assert Casting.parse(text) == casting


def test_a_name_takes_its_look_and_the_others_differ():
    jo, sam = cast("Jo", "SAM")
    assert sam.look.name == "sam"
    assert jo.look.name != "sam"
    people = cast(*(f"P{n}" for n in range(8)))
    assert len({each.look.name for each in people}) == 8


def test_what_is_said_of_someone_guides_their_look():
    castings = [
        Casting("Jo", about="She runs the place."),
        Casting("Grandpa Lou"),
        Casting("Old Woman"),
        Casting("Kit"),
    ]
    jo, lou, woman, kit = cast_people(castings, SMALL, clues={"kit": "crosses her arms"})
    assert [each.look.proportions.gender > 0.5 for each in (jo, lou, kit)] == [True, False, True]
    assert (lou.look.age_years > 60, woman.look.name, jo.look != kit.look) == (True, "old_woman", True)


def test_a_common_first_name_guides_the_look_unless_more_is_said():
    people = cast("Ana", "María José", "Dr. Omar", "Tom", "Mr Rose")
    assert [each.look.proportions.gender > 0.5 for each in people] == [True, True, False, False, False]
    (maria,) = cast_people([Casting("Maria", about="He drives the bus.")], SMALL)
    assert maria.look.proportions.gender < 0.5


def test_a_persona_takes_its_own_dose_unless_given_one():
    usual, given, zero = cast("A:Upbeat", "B:upbeat@1.2", "C:upbeat@0")
    assert (usual.persona, given.dose, zero.dose) == ("upbeat", 1.2, 0)
    assert usual.dose > 0


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([f"P{n}" for n in range(9)], "at most 8"),
        (["x" * 41], "at most 40"),
        ([" "], "can't be empty"),
        (["Sam", "sam"], "both be called"),
        (["Sam=mya"], "did you mean 'maya'"),
        (["Sam:upbaet"], "did you mean 'upbeat'"),
        (["Sam:L99N1+"], "out of range"),
        (["Sam:upbeat@3.1"], "0 to 3"),
        (["Sam:upbeat@nan"], "0 to 3"),
        (["Sam:upbeat@lots"], "0 to 3"),
        (["Sam:@1"], "no persona"),
    ],
)
def test_bad_casts_are_refused_by_cause(texts, message):
    with pytest.raises(BadInput, match=message):
        cast(*texts)


def test_bytes_that_are_no_text_become_a_visible_sign():
    assert cast("Zo\udceb")[0].name == "Zo\ufffd"


def test_castings_refine_a_scripts_speakers():
    merged = with_script_cast([Casting("Jo"), Casting("maya", persona="bleak")], ["Sam", "Maya"])
    assert merged == [Casting("Sam"), Casting("maya", persona="bleak"), Casting("Jo")]
