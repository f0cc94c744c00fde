"""Who does what in a direction. The sentences are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.messages.requests import Answer
from core.scene.breakdown.acts import ACTS
from tests.scripts import broken_down, readings


def read(text, answers=None):
    return " | ".join(map(str, readings(text, answers)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She shoves him.", "Nora shoves Dennis"),
        ("He reaches for her arm.", "Dennis reaches out to Nora"),
        ("The glass slips out of Nora's hand.", "Nora drops the glass"),
        ("She lifts a key from her neck.", "Nora takes off the keys"),
        ("She takes the stool next to his.", "Nora sits beside Dennis"),
        ("ZOOM IN on Nora's face. Sighs.", "description | Nora sighs"),
        ("He runs.", "Dennis leaves quickly"),
        ("Dennis leaves. Nora turns to him.", "Dennis leaves | Nora looks at the door"),
        ("She flops on the couch.", "Nora sits on the sofa"),
        ("She stretches out on the couch.", "Nora lies on the sofa"),
        ("NORA\xa0 (50s,\xa0 tired)\xa0 shoves\xa0 him.", "Nora shoves Dennis"),
        ("She takes his hand.", "Nora holds hands with Dennis"),
        ("Nora buries her face in her hands.", "Nora buries face in hands"),
        ("He hugs her back.", "Dennis hugs Nora"),
        ("Nora hides the letter behind her back.", "Nora hides the letter"),
        (
            "He crosses to the table, picks up the letter and reads it.",
            "Dennis walks over to the table; Dennis picks up the letter; Dennis reads the letter",
        ),
        (
            "Dennis knocks back the whiskey. Sets it down.",
            "Dennis drinks from the glass | Dennis puts down the glass",
        ),
        ("He sticks out his hand. She shakes it.", "Dennis holds out a hand | Nora shakes hands with Dennis"),
        ("They sit.", "Nora sits down; meanwhile Dennis sits down"),
        ("They kiss.", "Nora kisses Dennis"),
        ("NORA LOOKS AT DENNIS, WHO SHRUGS. SHE SIGHS.", "Nora looks at Dennis; Dennis shrugs | Nora sighs"),
        ("Taking a seat, Nora smiles.", "Nora sits down; Nora smiles"),
        ("Her eyes flick to the door.", "Nora looks at the door"),
        ("We see Dennis kneel to pick up the keys.", "Dennis kneels; Dennis picks up the keys"),
        ("Dennis storms out. The door slams.", "Dennis leaves quickly | Dennis slams the door"),
        ("After a moment, she nods twice.", "a pause; Nora nods twice"),
        ("The phone rings. Nobody moves.", "sound: phone | description"),
        ("A long silence.", "a long silence"),
        ("One bulb over the table. Her phone lies face down.", "description | description"),
        ("She knows. He takes it well.", "description | description"),
        (
            "He is about to leave. She almost sits. He starts to rise, but thinks better of it.",
            "description | description | description",
        ),
        ("NORA\n(to Dennis, whispering)\nGo.", "whisper; to Dennis"),
        ("NORA\n(forcing a smile)\nGo.", "Nora smiles"),
        ("NORA\nGive me your phone.\n(he hands it over)\nThanks.", "Dennis gives the phone to Nora"),
    ],
)
def test_a_direction_is_read_with_no_mark(text, expected):
    assert read(text) == expected
    assert [each.mark for each in readings(text)] == [None] * len(readings(text))


@pytest.mark.parametrize(
    ("text", "mark", "why"),
    [
        ("He bends to kiss her.", "doubtful", "only an attempt"),
        ("She drags the wardrobe across the room.", "doubtful", "the nearest"),
        ("She stands on a chair.", "doubtful", "the nearest"),
        ("She darns a sock.", "doubtful", "the nearest"),
        ("He tries to open the jar.", "doubtful", "only an attempt"),
        ("She picks up a cake and breaks off a piece.", "doubtful", "“piece” is taken for the cake"),
        ("He stuffs the bottle in his pocket.", "doubtful", "too big"),
        ("Nora juggles.", "impossible", "no such movement"),
        ("A waiter brings the bill.", "impossible", "nobody in the cast"),
        ("Dennis leaves. He nods.", "impossible", "has left"),
        ("She picks up a tortoise.", "doubtful", "no prop"),
        ("He taps her ankle.", "doubtful", "goes to the knee"),
        ("KATIE (19) enters. Nora looks at Katie. She smiles.", "doubtful", "“she” is taken for Nora"),
    ],
)
def test_nothing_is_dropped_or_guessed_in_silence(text, mark, why):
    last = readings(text)[-1]
    assert last.mark == mark and why in " ".join((*last.undone, *last.doubts))


@pytest.mark.parametrize(
    ("introduction", "sex", "age"),
    [
        ("ZIP (50s, cardigan) waits. She yawns.", "she", 55),
        ("Her brother ZIP (late 30s) waits.", "he", 38),
        ("ZIP, forty-four, in a suit, checks his watch.", "he", 44),
        ("This is ZIP (9), a girl in a raincoat.", "she", 9),
        ("ZIP waits.", None, None),
    ],
)
def test_age_and_sex(introduction, sex, age):
    (person,) = broken_down(f"INT. HALL\n\n{introduction}\n\nZIP\nHello.").people
    assert (person.sex, person.age) == (sex, age)


def test_the_model_is_asked_for_a_sex_that_nothing_settles():
    text = "INT. HALL\n\nZIP waits. ZAP waits.\n\nZIP\nHello.\n\nZAP\nOh.\n\nShe nods."
    zip_, zap = broken_down(text).questions
    found = broken_down(text, {zip_.key: Answer("a woman"), zap.key: Answer("a man")})
    assert str(list(found.readings)[-1]) == "Zip nods"


def test_someone_who_never_speaks_is_cast_and_a_sound_or_a_dog_is_not():
    found = broken_down(
        "INT. BAR\n\nA CRASH. A WAITER sets down a glass. REX (3), a terrier, barks.\n\nANA\nHi."
    )
    assert [(each.name, each.speaks) for each in found.people] == [("Ana", True), ("Waiter", False)]


@pytest.mark.parametrize(
    ("opening", "place"),
    [
        ("INT. HALLORAN KITCHEN - NIGHT\n\nRain on the window.", ("kitchen", "night", "rain", False)),
        ("EXT. BACK PORCH - DAY\n\nThe rain has stopped.", ("porch", "day", None, False)),
        ("INT. HOSPITAL - CAFETERIA - MORNING", ("cafe", "day", None, False)),
        ("A narrow bedroom at midnight.", ("bedroom", "night", None, False)),
        ("INT. SUBMARINE - DAY", ("living_room", "day", None, True)),
        ("Nothing yet.", ("empty", None, None, False)),
    ],
)
def test_a_heading_or_the_opening_chooses_the_set(opening, place):
    location = broken_down(f"{opening}\n\nANA\nHi.").scenes[0].location
    assert (location.set, location.time, location.weather, bool(location.doubt)) == place


SMALL_WORDS = """Nora Dennis she he her his him it them they the a and , . who as to with at on from not is
's ( ) @0 #1 letter table door coat hand back mother picture tortoise"""
WORDS = [
    *SMALL_WORDS.split(),
    *(each.says.split()[0] for each in ACTS.values() if each.says),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join))
def test_any_words_give_a_reading_about_the_cast(text):
    for each in readings(f"!{text}\n\nNORA\n({text})\nOh."):
        assert {deed.who for deed in each.deeds} <= {"Nora", "Dennis", None}
        assert all("None" not in str(deed) for deed in each.deeds)
