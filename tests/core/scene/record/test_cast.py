import pytest

from core.base.errors import BadInput
from core.models.weights.profiles import find_profile
from core.scene.record.cast import Casting, cast_people, with_script_cast
from core.scene.record.traits import Traits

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


def test_an_accent_stored_apart_makes_no_second_person():
    assert with_script_cast([Casting("Zoe\u0308", "maya")], ["Zoë"]) == [Casting("Zoe\u0308", "maya")]
    with pytest.raises(BadInput, match="both be called"):
        cast("Zoë", "Zoe\u0308")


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
    jo, lou, woman, kit = cast_people(castings, SMALL, told={"kit": Traits("she")})
    assert [each.look.proportions.gender > 0.5 for each in (jo, lou, kit)] == [True, False, True]
    assert (lou.look.age_years > 60, woman.look.name, jo.look != kit.look) == (True, "old_woman", True)


def test_a_common_first_name_guides_the_look_unless_more_is_said():
    people = cast("Ana", "María José", "Dr. Omar", "Tom", "Mr Rose")
    assert [each.look.proportions.gender > 0.5 for each in people] == [True, True, False, False, False]
    (maria,) = cast_people([Casting("Maria", about="He drives the bus.")], SMALL)
    assert maria.look.proportions.gender < 0.5


def test_names_and_words_for_people_are_known_from_many_countries():
    hers, his = ("Gráinne", "Ngozi", "Agnieszka", "Nana", "Frau Kurz"), ("Tadhg", "Sipho", "Postman")
    assert [each.look.proportions.gender > 0.5 for each in cast(*hers, *his)] == [True] * 5 + [False] * 3


@pytest.mark.parametrize(
    ("situation", "looks"),
    [
        ("Two sisters clear out their late father's house.", {"Sam": "woman", "Maya": "maya"}),
        ("Twin sisters cook dinner.", {"Jo": "maya", "Kit": "woman"}),
        ("Two brothers miss a train.", {"Jo=maya": "maya", "Kit": "sam"}),
        ("An old man and his granddaughter feed ducks.", {"Lily": "young_woman", "Walter": "old_man"}),
        ("An old man and his little granddaughter.", {"Sam": "old_man", "Maya": "schoolgirl"}),
        ("Two old men play chess.", {"Jo": "old_man", "Kit": "old_man_in_cap"}),
        ("A mother and her teenage son argue.", {"Sam": "teenager", "Maya": "woman"}),
        ("Kit waits. Maya, her brother, is late.", {"Kit": "maya", "Maya": "sam"}),
        ("Maya waits for her sister, Sam.", {"Maya": "maya", "Sam": "woman"}),
        ("Sam and her brother wait for a bus.", {"Sam": "maya", "Kit": "sam"}),
        ("Sam and Jo are sisters.", {"Sam": "maya", "Jo": "woman"}),
        ("Sam, 72, meets Jo (9).", {"Sam": "old_man", "Jo": "child"}),
        ("Kit is a retired fisherman.", {"Kit": "old_man"}),
    ],
)
def test_the_situation_guides_the_looks_that_are_not_named(situation, looks):
    people = cast_people([Casting.parse(each) for each in looks], SMALL, situation=situation)
    assert [each.look.name for each in people] == list(looks.values())


@pytest.mark.parametrize(
    "situation",
    [
        "Two old friends mourn their mother.",
        "Sam and Maya wait for an old woman.",
        "Sam is calling his mother. Maya waits.",
        "A bar. Somewhere a child is crying.",
        "A couple argue while their baby sleeps.",
        "A man suspects his wife.",
    ],
)
def test_someone_who_is_only_mentioned_is_not_cast(situation):
    people = cast_people([Casting("Sam"), Casting("Maya")], SMALL, situation=situation)
    assert [each.look.name for each in people] == ["sam", "maya"]


@pytest.mark.parametrize(
    ("about", "look"),
    [
        ("her grandson, a poor liar", "young_man"),
        ("She is 70 years old.", "old_woman"),
        ("misses his mother", "sam"),
    ],
)
def test_the_line_about_someone_guides_their_look(about, look):
    assert cast_people([Casting("Sam", about=about)], SMALL)[0].look.name == look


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
        (["Sam:upbeat@3.1"], "-3 to 3"),
        (["Sam:upbeat@nan"], "-3 to 3"),
        (["Sam:upbeat@lots"], "-3 to 3"),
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
