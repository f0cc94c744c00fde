"""How the model's answers are asked for and weighed. The answers here are written out, and no model runs."""

import re

import pytest

from core.models.messages.requests import Answer
from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.asking import request_for
from core.scene.breakdown.break_down import break_down
from core.scene.breakdown.page import ROWS_A_PAGE
from core.scene.breakdown.sheet import Corrections
from core.scene.breakdown.weighing import CONFIRMS, LIKELY, SURE
from core.scene.breakdown.wordings import pattern_for, stated_in
from core.scene.script import read_script
from tests.scripts import CAST, broken_down

NAMES = ("Nora", "Dennis")


def scene(text):
    return f"INT. KITCHEN - DAY\n\n{CAST}{text}"


def answered(text, *words, probability=1.0):
    """The sheet, with these answers for its last directions."""
    questions = broken_down(scene(text)).questions[-len(words) :]
    answers = {each.key: Answer(said, probability) for each, said in zip(questions, words, strict=True)}
    return broken_down(scene(text), answers).scenes[0]


def last(text, *words, probability=1.0):
    return list(answered(text, *words, probability=probability).readings)[-1]


def test_the_model_is_shown_the_cast_the_last_lines_and_its_own_earlier_answers():
    text = "NORA\nOne.\n\nDENNIS\n(softly)\nTwo.\n\nNORA\nGive me the keys.\n\nBeat. He does. She smiles."
    opening, does, smiles = broken_down(scene(text)).questions
    asked = request_for(smiles, {does.key: Answer("Dennis gives the keys to Nora")})
    assert asked.rows == (
        ("INT. KITCHEN - DAY", "Cast: Nora (she), Dennis (he)", "NORA (50s) and DENNIS (40s) wait."),
        ("Dennis: Two.", "Nora: Give me the keys.", "He does."),
        ("She smiles.",),
    )
    assert asked.answers == (opening.rows[0].ruled, "Dennis gives the keys to Nora")
    assert (asked.guess, asked.is_open, does.is_open) == ("Nora smiles", False, True)


def test_a_long_scene_goes_on_over_pages_that_overlap():
    lengths = [len(each.rows) for each in broken_down(scene("He nods. " * 100)).questions]
    assert max(lengths) == ROWS_A_PAGE and min(lengths[5:]) > 5


def test_an_answer_outlives_a_revision_but_not_a_change_to_what_it_rests_on():
    def key(text, corrections=None):
        return break_down(read_script(text, fountain=True), None, corrections).questions[-1].key

    text = scene("NORA\nSit.\n\nHe does.")
    assert key(text) == key(text.replace("Well?", "So?")) != key(text.replace("Sit.", "Kneel."))
    assert key(text) != key(text, Corrections(people={"Nora": "a man of 50"}))


@pytest.mark.parametrize(
    ("probability", "expected", "mark"),
    [
        (SURE, "Dennis runs to the table", None),
        (LIKELY, "Dennis runs to the table", "doubtful"),
        (LIKELY / 2, "Dennis leaves", "doubtful"),
    ],
)
def test_the_model_overrules_the_rules_unmarked_only_when_it_is_sure(probability, expected, mark):
    reading = last("He goes.", "Dennis runs to the table", probability=probability)
    assert (str(reading), reading.mark) == (expected, mark)


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("He leaves, slamming the door.", "Dennis leaves", "Dennis leaves; Dennis slams the door"),
        ("He stumbles back.", "Dennis steps back", "Dennis stumbles back"),
    ],
)
def test_a_model_that_is_not_sure_takes_nothing_from_what_the_writer_said(text, words, expected):
    assert str(last(text, words, probability=SURE - 0.1)) == expected


def test_an_answer_does_not_outlive_a_change_to_what_its_pronoun_means():
    script = read_script(scene("He picks up the cup. He sighs. She takes it."), fountain=True)
    found = break_down(script)
    answers = {found.questions[-1].key: Answer("Nora takes the cup from Dennis", 1.0)}
    after = break_down(script, answers, Corrections({found.keys[2]: "Dennis picks up the letter"}))
    assert str(list(after.readings)[-1]) == "Nora takes the letter from Dennis"
    assert "Dennis picks up the letter" in request_for(after.questions[-1], answers).answers


@pytest.mark.parametrize(
    "text", ["KATIE (O.S.)\n(sitting down)\nHa.", "She raises her left hand.", "A long pause.", "她坐下。"]
)
def test_what_the_model_is_not_asked(text):
    assert len(broken_down(scene(text)).questions) == len(broken_down(scene("")).questions)


def test_a_page_stays_short_in_a_script_without_spaces():
    text = f"NORA\n{'你好' * 200}\n\nShe nods.\n\n" * 40
    pages = (request_for(each, {}).rows for each in broken_down(scene(text)).questions)
    assert max(len(str(each).encode()) for each in pages) < 5000


def test_what_a_sentence_describes_is_kept_when_the_model_overrules():
    sheet = answered("A letter lies on the counter, and Nora gawps.", "Nora opens the mouth")
    assert [(each.name, each.on) for each in sheet.props if each.start] == [("letter", "counter")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Nora closes the door quietly", "Nora closes the door"),
        ("Nora shakes Dennis's hand", "Nora shakes hands with Dennis"),
        ("Nora looks at the floor", "Nora looks down"),
        ("Nora holds the key to the window", "Nora holds the keys to the window"),
    ],
)
def test_a_correction_is_read_as_english_or_else_as_an_acts_own_wording(typed, expected):
    script = read_script(scene("Hm."), fountain=True)
    found = break_down(script, None, Corrections({break_down(script).keys[2]: typed}))
    assert str(list(found.readings)[-1]) == expected


def test_a_guess_of_the_rules_loses_its_mark_when_the_model_agrees():
    text = "TOM (30) comes in.\n\nNORA\nOh.\n\nHe nods."
    assert last(text, "").mark == last(text, "Tom nods", probability=CONFIRMS - 0.1).mark == "doubtful"
    assert (str(agreed := last(text, "Tom nods")), agreed.mark, agreed.by) == ("Tom nods", None, "rules")


@pytest.mark.parametrize(
    ("text", "words", "expected", "mark"),
    [
        ("He takes the biscuit.", "-", "description", None),
        ("He hurdles the pram.", "Dennis cannot: hurdles the pram", "nothing", "impossible"),
        ("He curtsies.", "Dennis crouches ~", "Dennis crouches", "doubtful"),
        ("He lifts it.", "Dennis picks up the table", "nothing", "impossible"),
        ("The phone rings and he dives.", "Dennis kneels", "sound: phone; Dennis kneels", None),
        ("DENNIS\n(whispering, ducking)\nNo.", "Dennis crouches", "whisper; Dennis crouches", None),
        (
            "They go.",
            "Nora nods; sighs; meanwhile Dennis bows",
            "Nora nods; Nora sighs; meanwhile Dennis bows",
            None,
        ),
        ("He tests it.", "Dennis knocks on the table", "Dennis bangs on the table", None),
        ("He tries to kiss her.", "Dennis kisses Nora", "Dennis kisses Nora", "doubtful"),
        ("She dons it.", "Nora puts the hat on Nora", "Nora puts on the hat", None),
        ("She digs.", "Nora takes the pen out of the pocket", "Nora takes out the pen", None),
        ("She sniffles.", "Nora wipes the nose", "Nora rubs the nose", None),
        ("She sprawls.", "Nora lies on the floor", "Nora lies down", None),
        ("She yanks it.", "Nora closes the blind", "Nora closes the curtains", None),
        ("She has one.", "Nora takes the pen out of the coat", "Nora takes out the pen", None),
        ("She is done.", "Nora hangs the hat on the desk", "Nora puts the hat on the desk", None),
        (
            "She lists.",
            "Nora walks over to the zorp; writes on the zorp",
            "Nora walks over to the zorp; Nora works on the zorp",
            "doubtful",
        ),
        ("He nods.", "Somebody else bows", "Dennis nods", None),
        ("He heaves.", "Dennis pushes the table", "Dennis touches the table", "doubtful"),
        ("He unfolds it.", "Dennis opens the chair", "Dennis works on the chair", "doubtful"),
    ],
)
def test_what_an_answer_becomes(text, words, expected, mark):
    reading = last(text, words)
    assert (str(reading), reading.mark) == (expected, mark)


def test_props_follow_the_models_reading_and_keep_the_place_that_the_rules_found():
    text = "He digs and finds one. She has it off him. He takes the mug from the counter and winks at her."
    said = ("Dennis takes the pen out of the drawer", "Nora picks up the pen", "Dennis picks up the mug")
    sheet = answered(text, *said)
    assert str(list(sheet.readings)[-2]) == "Nora takes the pen from Dennis"
    assert {each.name: each.on for each in sheet.props if each.start} == {"pen": "drawer", "mug": "counter"}


def test_whoever_the_model_has_act_after_leaving_comes_in_again_and_is_marked():
    reading = last("He goes. He skids.", "Dennis leaves", "Dennis stumbles")
    assert (str(reading), reading.mark) == ("Dennis comes in; Dennis stumbles", "doubtful")


def test_a_bag_with_a_name_of_its_own_is_not_the_last_bag_used():
    reading = last(
        "He lifts the basket. He eyes it.", "Dennis picks up the basket", "Dennis looks at the kit bag"
    )
    assert str(reading) == "Dennis looks at the kit bag"


def test_whoever_comes_in_with_a_thing_has_it_in_hand_though_the_rules_missed_it():
    sheet = answered("TOM (30) comes in, weighed down.", "Tom comes in with the suitcase")
    assert [(each.owner, each.start) for each in sheet.props] == [("Tom", "hand")]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Nora picks up the zorp; eats from the zorp", "apple"),
        ("Nora picks up the zorp; opens the zorp", "box"),
        ("Nora writes on the ledger", "letter"),
        ("Nora leans on the klaxon", "round_table"),
        ("Nora pockets the pump", "phone"),
    ],
)
def test_a_stand_in_takes_the_shape_that_its_use_needs(words, kind):
    sheet = answered("She does it.", words)
    assert sheet.props[0].kind == kind and not list(sheet.readings)[-1].undone


def test_every_act_can_be_answered_and_is_read_back_as_its_own_wording():
    pattern = re.compile(pattern_for(NAMES))
    for name, act in ACTS.items():
        part = "Dennis" if name == "step_between" else "knee"
        said = f"Nora {act.english(thing='the jam jar', place='the shelf', who='Dennis', part=part)}"
        (stated,) = stated_in(said, NAMES)
        assert pattern.fullmatch(f" {said}\n") and ACTS[stated.act].says == act.says, said


@pytest.mark.parametrize(
    "words", ["Tom nods", "Nora juggles", "Nora hugs Tom", "nods", "Nora nods\nDennis nods"]
)
def test_the_grammar_has_no_other_names_or_verbs(words):
    assert not re.fullmatch(pattern_for(NAMES), f" {words}\n")


def test_a_thing_has_a_second_word_only_if_the_page_has_that_noun():
    pattern = re.compile(pattern_for(NAMES, "She holds the jam jar to the light."))
    assert pattern.fullmatch(" Nora holds up the jam jar\n") and not pattern.fullmatch(
        " Nora holds up the jar to\n"
    )


def test_a_name_is_matched_letter_for_letter():
    names = ("Cop #2", "Dr. (X)", "Mrs. O'Hara", "Dr")
    (stated,) = stated_in("Dr. (X) gives Mrs. O'Hara's hat to Cop #2", names)
    assert (stated.who, stated.blanks) == ("Dr. (X)", {"thing": "Mrs. O'Hara's hat", "who": "Cop #2"})
