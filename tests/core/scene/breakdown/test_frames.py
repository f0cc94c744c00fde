"""A clause is read by its verb and its parts, whatever else it has. The sentences are model-written."""

import pytest

from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.frames import frames_by_verb
from core.scene.breakdown.idioms import idioms_by_verb
from tests.scripts import CAST, broken_down, readings


def acted(text):
    deeds = (deed for each in readings(text) for deed in each.deeds if deed.role != "implied")
    return "; ".join(str(each).replace(" the ", " ") for each in deeds)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She shrugs off her anorak and hangs it over a chair.",
            "Nora takes off anorak; Nora hangs anorak on chair",
        ),
        ("He drapes his coat round her shoulders.", "Dennis puts coat on Nora"),
        ("He unbuttons his coat. He loosens his tie.", "Dennis adjusts buttons; Dennis adjusts tie"),
        ("He lifts his hat off the bench.", "Dennis picks up hat"),
        ("She opens the drawer and takes out a torch.", "Nora opens drawer; Nora takes torch out of drawer"),
        ("From her pocket, with some care, she draws a poster.", "Nora takes out poster"),
        ("She fetches a mug and a plate from the table.", "Nora picks up mug; Nora picks up plate"),
        ("She takes a tin down. He prises off the lid.", "Nora picks up tin; Dennis opens tin"),
        (
            "He takes out his phone. She takes it out of his hand.",
            "Dennis takes out phone; Nora takes phone from Dennis",
        ),
        ("She counts three tenners into his palm.", "Nora gives tenner to Dennis"),
        (
            "She irons a shirt. He sighs. She goes on ironing.",
            "Nora irons shirt; Dennis sighs; Nora irons shirt",
        ),
        ("She reaches over and turns the telly off.", "Nora switches off telly"),
        ("He draws the curtain. She draws it back.", "Dennis closes curtains; Nora opens curtains"),
        ("She gives the jar a good shake.", "Nora shakes jar"),
        ("She pats his knee, twice.", "Nora pats Dennis's knee"),
        ("He opens his mouth. She clamps a hand over it.", "Dennis opens mouth; Nora touches Dennis's mouth"),
        ("Her hand flies to her throat.", "Nora touches throat"),
        ("He sits with his feet on the table.", "Dennis sits down; Dennis puts feet up"),
        ("He slides off the table.", "Dennis stands up"),
        ("He looks at her, then at the door.", "Dennis looks at Nora; Dennis looks at door"),
        ("She nods. So does Dennis.", "Nora nods; Dennis nods"),
        ("He leaves, eating his toast.", "Dennis eats from toast; Dennis leaves"),
        ("She carries the box to the window.", "Nora walks over to window"),
        ("she nods. he shrugs. she sighs.", "Nora nods; Dennis shrugs; Nora sighs"),
        ("He hangs up his coat.", "Dennis takes off coat; Dennis hangs coat on coat stand"),
        ("She picks up a book. She turns the page.", "Nora picks up book; Nora reads book"),
        ("She kneels to pick up the key.", "Nora kneels; Nora picks up keys"),
        ("She nudges the box with her foot.", "Nora kicks box"),
        (
            "He picks up a mug. She picks up a letter. He takes it.",
            "Dennis picks up mug; Nora picks up letter; Dennis takes letter from Nora",
        ),
        ("Both heads snap toward the window.", "Nora looks at window; Dennis looks at window"),
        ("Nora's head turns to Dennis.", "Nora looks at Dennis"),
        ("She turns her head toward the door.", "Nora looks at door"),
        ("He unscrews the flask and screws it up again.", "Dennis opens flask; Dennis closes flask"),
        ("She takes a comb. She runs her thumb down the teeth.", "Nora picks up comb; Nora touches comb"),
        ("He sighs. Steps toward her.", "Dennis sighs; Dennis steps toward Nora"),
        ("KELLER, 60, her boss, steps in.", "Keller comes in"),
        (
            "The door opens. In the doorway, in a gown, is KATIE (19).",
            "hears door; Katie comes in just inside",
        ),
    ],
)
def test_it_is_acted_as(text, expected):
    assert acted(text) == expected


def test_a_verb_that_we_do_not_know_is_read_by_its_other_words_and_marked():
    (reading,) = readings("She frobnicates the letter into the drawer.")
    assert (str(reading), reading.mark) == ("Nora puts the letter in the drawer", "doubtful")


@pytest.mark.parametrize(
    "text",
    [
        "He rubs the ring onto the sofa.",
        "She peels.",
        "He climbs onto the bench.",
        "He passes a magnet over the bucket.",
        "He goes. He runs to the table.",
    ],
)
def test_a_reading_that_guesses_or_leaves_something_out_is_marked(text):
    assert readings(text)[-1].mark == "doubtful"


def test_the_light_that_a_room_is_described_by_is_no_prop():
    (sheet,) = broken_down(f"INT. KITCHEN\n\nOne bulb over the table.\n\n{CAST}").scenes
    assert "bulb" not in {each.name for each in sheet.props}


def test_a_prop_starts_where_its_first_use_needs_it():
    text = "She takes off her hat and takes a comb from the drawer. "
    text += "He pulls a box from his pocket and signs a form."
    (sheet,) = broken_down(f"INT. KITCHEN\n\n{CAST}{text}").scenes
    props = {each.name: (each.start, each.owner) for each in sheet.props}
    assert (props["hat"], props["comb"], props["box"]) == (
        ("worn", "Nora"),
        ("inside", "Nora"),
        ("pocket", "Dennis"),
    )
    assert props["pen"] == ("lying", "Dennis")


def test_the_tables_name_only_acts_that_there_are():
    framed = {act for frames in frames_by_verb().values() for each in frames for act in each.acts}
    named = {each.removeprefix("they.").partition("#")[0].partition("@")[0] for each in framed}
    named |= {act for idioms in idioms_by_verb().values() for act, _ in idioms}
    assert named - ACTS.keys() == {"go_in", "go_out", "nothing"}


def test_a_script_that_keeps_saying_he_has_someone_to_mean():
    text = "INT. HALL\n\nZIP waits. She yawns.\n\nZIP\nHi.\n\nZAP\nOh.\n\nHe nods. He sits."
    assert [each.sex for each in broken_down(text).people] == ["she", "he"]
