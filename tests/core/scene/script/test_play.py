"""Plain text as plays are printed. The passages in plays/ are model-written."""

from itertools import pairwise
from pathlib import Path

import pytest

from core.scene.script import ScriptLine, read_script, read_script_file
from tests.scripts import items


def printed(name):
    return read_script_file(Path(__file__).parent / "plays" / f"{name}.txt")


def counts(script):
    return {who: script.line_count(who) for who in script.cast}


def said(text):
    return [(each.who, each.line, *(text for _, text in each.asides)) for each in read_script(text).lines]


@pytest.mark.parametrize(
    "cue",
    [
        "MRS. PYM. [rising] ",
        "MRS. PYM [rising] ",
        "MRS. PYM [rising]. ",
        "MRS. PYM (rising). ",
        "MRS. PYM [_rising_]: ",
        "MRS. PYM: (_rising_) ",
        "Mrs. Pym.  [rising]  ",
        "_Mrs. Pym._ _(rising)_ ",
        "MRS. PYM.\n[_rising_] ",
        "MRS. PYM\n(rising)\n",
        "Mrs. Pym:\n(rising) ",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_each_way_of_marking_a_speaker(cue, gap):
    other = cue.replace("MRS. PYM", "THE COOK").replace("Mrs. Pym", "The Cook")
    assert said(gap.join([f"{cue}It is late.", f"{other}No. Not yet.", f"{cue}Good night."])) == [
        ("Mrs. Pym", "It is late.", "rising"),
        ("The Cook", "No. Not yet.", "rising"),
        ("Mrs. Pym", "Good night.", "rising"),
    ]


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("Wait. [Locks the door.] Now.", ("Wait. Now.", "Locks the door.")),
        ("Wait. (She does not look up.)", ("Wait.", "She does not look up.")),
        ("(_folding the\ncloth_) Wait.", ("Wait.", "folding the cloth")),
        ("I think (she sits) not.", ("I think not.", "she sits")),
        ("I think [with a sigh], no.", ("I think, no.", "with a sigh")),
        ("Bring milk (the blue one) home.", ("Bring milk (the blue one) home.",)),
        ("It is true.[1] (I swear it.)", ("It is true. (I swear it.)",)),
        ("Open my_old_file, 2*3*4 :(", ("Open my_old_file, 2*3*4 :(",)),
        ("I have decided.\nThe price is ten.", ("I have decided. The price is ten.",)),
        ("Listen.\nStep one: stay calm.", ("Listen. Step one: stay calm.",)),
        ("Listen.\nBo, come here.", ("Listen. Bo, come here.",)),
        ("Listen.\nBo knows the way.", ("Listen. Bo knows the way.",)),
        ("It is late.\n\nAre you coming?", ("It is late. Are you coming?",)),
    ],
)
def test_what_is_said_and_what_is_done(speech, expected):
    assert said(f"ANA: {speech}\nBO: Oh.") == [("Ana", *expected), ("Bo", "Oh.")]


def test_a_row_that_says_what_someone_does_is_a_direction():
    script = read_script(
        "ANA: Sit. [Bo sits. A bell rings.]\nBO: No.\nAna paces.\nBo's watch stops.\nANA: Go."
    )
    assert items(script) == [
        ("Ana", "Sit.", "Bo sits. A bell rings."),
        ("Bo", "No."),
        "Ana paces.",
        "Bo's watch stops.",
        ("Ana", "Go."),
    ]
    assert not script.warnings


def test_a_label_is_a_speaker_if_it_speaks_like_one():
    script = read_script("NOTE: my draft\nPLACE: A hill.\nTIME: Who calls me?\nANA: I do.\nTIME: Then wait.")
    assert (counts(script), script.setting) == ({"Time": 2, "Ana": 1}, "A hill.")


@pytest.mark.parametrize(
    "entries", ["ANA: a pilot\nBO: her clerk", "Ana, a pilot\n\nBo, her clerk", "ANA\nBO"]
)
def test_a_list_of_characters_is_no_dialogue(entries):
    assert said(f"CHARACTERS\n\n{entries}\n\nANA: Hello.\nBO: Hi.") == [("Ana", "Hello."), ("Bo", "Hi.")]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("ANA: Hi.\nHe opens the door.\nBO: Oh.", "row 2: “He opens the door.” is ambiguous"),
        ("ANA: Hi.\nMUSIC: Farewell.\nBO: Oh.", "row 2: “MUSIC: Farewell.” is ambiguous"),
        ("Ana. Hi.\n\nAna. So.\n\nLeeds. Rain again.", "row 5: “Leeds. Rain again.” is ambiguous"),
    ],
)
def test_an_ambiguous_row_is_named(text, warning):
    (found,) = read_script(text).warnings
    assert found.startswith(warning)


def test_verse_with_a_licence_contents_and_a_list_of_characters():
    script = printed("verse")
    assert (script.title, counts(script)) == (
        "The Salt Duke",
        {"First Watchman": 3, "Brace": 4, "Lucetta": 2},
    )
    assert script.setting.startswith("Marenna. A quay below the castle. Enter Brace")
    resumed, long, after_bell, leaving, last = script.lines[4:]
    before = {each[1]: earlier for earlier, each in pairwise(items(script)) if isinstance(each, tuple)}
    assert resumed.line.startswith("But soft") and before[resumed.line] == "Enter Lucetta, cloaked."
    assert "town (For so the oldest of the pilots swear) Close" in long.line
    assert long.asides == ((0, "Aside."), (39, "To Brace."))
    assert "Brace knows the channel. Time: that is all" in long.line
    assert (after_bell.who, before[after_bell.line]) == ("Lucetta", "A bell rings.")
    assert leaving.asides == ((-1, "Exit."),)
    assert (last.line, last.asides) == ("I saw no lady, and I heard no oar.", ((-1, "Exeunt."),))


def test_verse_with_hanging_rows_and_exits_set_to_the_right():
    script = printed("old_verse")
    assert [each if isinstance(each, str) else (each[0], each[1][-18:]) for each in items(script)][-7:] == [
        ("Cor", "How far to Ludlow?"),
        ("Maud", "road is listening."),
        ("Cor", "Let it hear."),
        "Exit Maud.",
        ("Cor", "lking on two legs."),
        "Re-enter Maud.",
        ("Maud", "forgot the cheese."),
    ]


def test_a_comedy_with_its_first_cast_and_names_in_small_letters():
    script = printed("comedy")
    assert counts(script) == {"Hugh": 4, "Tibbs": 2, "Lady Corvane": 2, "Miss Dace": 1}
    assert script.lines[2].line.endswith("at the very least from Tibbs. Who is she?")
    read = script.lines[4]
    assert [text for _, text in read.asides] == ["Reads it, turns it over, and sits down on the sofa."]
    assert [read.line.split()[n] for n in read.stresses] == ["not", "merely", "an", "advertisement."]
    assert not script.warnings and isinstance(items(script)[-1], tuple)


def test_a_drama_whose_names_have_stops_in_them():
    script = printed("drama")
    assert counts(script) == {"Signe": 1, "Dr. Molvig": 3, "Mrs. Runde": 2, "Einar": 2}
    assert script.setting.startswith("A low sitting-room") and "a mill can be seen" in script.setting
    assert any(each.startswith("MRS. RUNDE enters") for each in items(script) if isinstance(each, str))
    assert script.lines[3].line.endswith("before MRS. RUNDE had so much as asked.")
    assert script.lines[4] == ScriptLine(
        "Einar",
        "Leave us. Mother, tell him-- no, I will tell him myself.",
        ((0, "to SIGNE"), (2, "Goes to the window."), (5, "he stops")),
    )
    assert not script.warnings


def test_a_play_with_a_preface_and_directions_in_prose():
    script = printed("discussion")
    assert counts(script) == {"The Lady": 3, "The Conductor": 4, "A Young Man": 1}
    assert script.setting.startswith("A tram shelter at midnight.")
    assert script.lines[3].line == "Principle." and "takes off his cap" in str(items(script))
    assert not script.warnings
