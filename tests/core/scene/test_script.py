import pytest

from core.errors import BadInput
from core.scene.script import ScriptLine, read_script, read_script_file

FOUNTAIN = """\
Title: The Last Ferry
Author:
    A model

FADE IN:

EXT. PIER - NIGHT #1#

Rain on the boards. Ines stands by the rail.

OLD TOM (O.S.)
(shivering)
It's not coming.
I told you: it never does.

/* INES
An earlier draft. */
Ines turns to Old Tom. A horn sounds.

INES (CONT'D)
Then what was that? [[louder?]]

She points at him.

CUT TO:

@McKay
(to Ines, waving)
ALL ABOARD!

The lamp goes out.
"""
PLAIN = "ANA: Is it 10:30 yet?\nBO: Not yet (the clock is slow).\nANA: Then we *do* wait.\n"
SAID = [("Ana", "Is it 10:30 yet?"), ("Bo", "Not yet (the clock is slow)."), ("Ana", "Then we *do* wait.")]


def said(source):
    return [(each.who, each.line) for each in read_script(source).lines]


def test_fountain():
    script = read_script(FOUNTAIN)
    assert (script.title, script.cast) == ("The Last Ferry", ("Old Tom", "Ines", "McKay"))
    assert script.setting == "EXT. PIER - NIGHT. Rain on the boards. Ines stands by the rail."
    assert script.lines == (
        ScriptLine("Old Tom", "It's not coming. I told you: it never does.", actions=("shivering",)),
        ScriptLine(
            "Ines",
            "Then what was that?",
            actions=("Ines stands by the rail.", "Ines turns to Old Tom.", "She points at him."),
            directions=("A horn sounds.",),
        ),
        ScriptLine("McKay", "ALL ABOARD!", to="Ines", actions=("waving",)),
    )
    assert script.closing == ("The lamp goes out.",)


@pytest.mark.parametrize(
    "source",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n\r\n").encode("utf-16"),
        PLAIN.replace("ANA:", "ana :", 1).replace("BO: ", "Bo:"),
        PLAIN.replace("ANA:", "**Ana:**").replace("BO:", "**Bo**:"),
        PLAIN.replace("ANA:", "- ANA:").replace("BO:", "2. BO:"),
        PLAIN.replace(": ", ":\n"),
        PLAIN.replace(": ", " - "),
        PLAIN.replace(": ", "\t"),
        PLAIN.replace("Not yet ", "Not yet\n    "),
        PLAIN.replace("\n", "\n\n").replace(": ", "\n"),
        PLAIN.replace(": ", "\n"),
        PLAIN.replace("\n", "\n\n").replace(": ", "\n\n"),
        f"Title: Waiting\nSetting: a platform\n\n# Act one\n{PLAIN}\nTHE END\n",
        f"THE LONG WAIT\nby a model\n\n{PLAIN}",
        PLAIN.replace("BO:", "SFX: a bell\n\x1b[32mBO\x1b[0m:"),
        PLAIN.replace("\n", "\n\n").replace(": ", "\n").replace("Not yet ", "Not yet\n  \n"),
        f"The sign reads: closed.\n\n{PLAIN}",
    ],
)
def test_lines_stay_verbatim_however_they_are_typed(source):
    assert said(source) == SAID


def test_asides_in_plain_text():
    script = read_script(
        "ANA (softly): Go. (sighs) Now.\n[The door slams.]\nBO: *shrugs* Fine [sits]\n(Ana nods.)"
    )
    assert script.lines == (
        ScriptLine("Ana", "Go. Now.", actions=("softly", "sighs")),
        ScriptLine("Bo", "Fine", actions=("shrugs", "sits"), directions=("The door slams.",)),
        ScriptLine("Ana", "", actions=("Ana nods.",)),
    )


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("Hello there.\nThe lights go out.", "Hello there."),
        ("hello there\nThe lights go out", "hello there"),
        ("Hello there.\nAre you well?", "Hello there. Are you well?"),
        ("Hello there.\n  The lights go out.", "Hello there. The lights go out."),
        ("Hello there,\nBo.", "Hello there, Bo."),
    ],
)
def test_a_row_under_a_speech_is_more_of_it_or_a_direction(rows, line):
    assert said(f"ANA: {rows}\nBO: Oh.") == [("Ana", line), ("Bo", "Oh.")]


def test_any_name():
    names = ["Old man", "अनिल", "Zoe\u0308", "Dr. O'Neil", "Guard #2", "Mary Ann"]
    assert read_script("".join(f"{name}: Hi.\n" for name in names).replace("y A", "y\xa0A")).cast == tuple(
        names
    )


def test_any_alphabet():
    assert said("小明：你好。\nZoë: [/bold] 🙂 «oui»") == [("小明", "你好。"), ("Zoë", "[/bold] 🙂 «oui»")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "no dialogue"),
        ("It was a dark night.\nNobody spoke.", "no dialogue"),
        (b"PK\x03\x04\0\0", "not text"),
        ("{\\rtf1 ANA: Hello}", "not plain text"),
        ("ANA: Hi.\nBO: " + "la " * 200, "line 2: a line is limited to 500"),
        ("".join(f"{name}: Hi.\n" for name in "ABCDEFGHI"), "limited to 8 characters"),
        ("A" * 41 + ": Hi.", "limited to 40"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(BadInput, match=cause):
        read_script(source)


def test_a_file_is_named_in_its_error(tmp_path):
    (tmp_path / "empty.txt").write_text("")
    with pytest.raises(BadInput, match=r"empty\.txt: no dialogue"):
        read_script_file(tmp_path / "empty.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Sam - Hello.\nMaya - Hi.",
        "Sam\tHello.\nMaya\tHi.",
        "[00:01] Sam: Hello.\n[00:04] Maya: Hi.",
        "Setting: a kitchen\nCharacters: Sam, Maya\n\nSam: Hello.\nMaya: Hi.",
    ],
)
def test_everyone_who_speaks_is_cast_and_nobody_else(text):
    assert [(each.who, each.line) for each in read_script(text).lines] == [("Sam", "Hello."), ("Maya", "Hi.")]


def test_people_who_speak_together_are_no_new_character():
    script = read_script("MAYA & SAM: Hello.\nSam: Well?\nMaya: Well.\nBOTH: Bye.")
    assert script.cast == ("Maya", "Sam")
    assert [each.line for each in script.lines] == ["Hello.", "Well?", "Well.", "Bye."]
    assert script.closing == ("That was said together: BOTH",)
    assert read_script("Mom and Dad: Hello.\nMom and Dad: Bye.").cast == ("Mom and Dad",)
