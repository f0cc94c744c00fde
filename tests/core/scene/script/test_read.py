from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import BadInput
from core.scene.breakdown.break_down import break_down
from core.scene.script import ScriptLine, read_script, read_script_file
from tests.scripts import items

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
SAID = [("Ana", "Is it 10:30 yet?"), ("Bo", "Not yet (the clock is slow)."), ("Ana", "Then we do wait.")]


def said(source):
    return [(each.who, each.line) for each in read_script(source).lines]


def test_fountain():
    script = read_script(FOUNTAIN)
    assert (script.title, script.cast) == ("The Last Ferry", ("Old Tom", "Ines", "McKay"))
    assert script.setting == "EXT. PIER - NIGHT. Rain on the boards. Ines stands by the rail."
    assert items(script) == [
        "Rain on the boards. Ines stands by the rail.",
        ("Old Tom", "It's not coming. I told you: it never does.", "shivering"),
        "Ines turns to Old Tom. A horn sounds.",
        ("Ines", "Then what was that?"),
        "She points at him.",
        ("McKay", "ALL ABOARD!", "to Ines, waving"),
        "The lamp goes out.",
    ]
    assert [(each.unseen, each.extensions) for each in script.lines] == [
        ("off", ("O.S.",)),
        (None, ("CONT'D",)),
        (None, ()),
    ]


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
    assert read_script(source).lines[2].stresses == (2,)


def test_asides_in_plain_text():
    script = read_script(
        "ANA (softly): Go. (sighs) Now.\n[The door slams.]\nBO: *shrugs* Fine [sits]\n(Ana nods.)"
    )
    assert script.lines == [
        ScriptLine("Ana", "Go. Now.", ((0, "softly"), (1, "sighs"))),
        ScriptLine("Bo", "Fine", ((0, "shrugs"), (-1, "sits"))),
    ]
    assert items(script)[1::2] == ["The door slams.", "Ana nods."]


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
        normalize("NFC", name) for name in names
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
        ("ANA: Hi.\nBO: (waves Hello.", "row 2: the bracket before “waves Hello.” is never closed"),
        ("ANA: Hi.\n\nBO: No. [She looks at it. I won't.\n\nANA: [Sits.] Oh.", "row 3: the bracket"),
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
    assert items(script)[-1] == "That was said together: BOTH"
    assert read_script("Mom and Dad: Hello.\nMom and Dad: Bye.").cast == ("Mom and Dad",)


COLONS = "INT. SHOP - DAY\n\nSUPER: Leeds\n\nANA\nStep one: breathe.\n\nBO\nStep two: (again) leave.\n"


@pytest.mark.parametrize("name", ["a.fountain", "a.FOUNTAIN", "a.txt", "a"])
def test_a_screenplay_is_known_by_its_name_or_its_layout(tmp_path, name):
    (tmp_path / name).write_text(COLONS)
    assert read_script_file(tmp_path / name) == read_script(COLONS)
    assert said(COLONS) == [("Ana", "Step one: breathe."), ("Bo", "Step two: (again) leave.")]


def test_a_scene_heading_does_not_make_a_play_a_screenplay():
    assert said("INT. SHOP - DAY\n\nANA: NO!\nBO: Yes.") == [("Ana", "NO!"), ("Bo", "Yes.")]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("ANA: Hello.\nBO: Hi.", r"row 1: .* rename the file to end in \.txt"),
        ("INT. 港\n\n美咲\nおはよう。", "row 3: .* as in @美咲"),
        ("INT. SHOP\n\nAna\nHello.", "row 3: .* as in @Ana"),
    ],
)
def test_a_fountain_file_is_read_as_nothing_else(tmp_path, text, advice):
    (tmp_path / "a.fountain").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=f"no dialogue found: {advice}"):
        read_script_file(tmp_path / "a.fountain")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        ("INT. CAFÉ\n\nRENÉE\n(sighs)\nIt’s *déjà* vu – the same café, the same table.\n", "cp1252"),
        ("Вера. Где мой зонтик?\n\nПётр (зевает). Остался в саду.\n", "cp1251"),
        ((Path(__file__).parent / "plays" / "verse.txt").read_text(encoding="utf-8"), "cp1252"),
    ],
    ids=["screenplay", "russian", "verse"],
)
def test_any_encoding_and_line_end(text, code_page, line_end):
    for encoding in ("utf-8", "utf-16", code_page):
        assert read_script(text.replace("\n", line_end).encode(encoding)) == read_script(text)
    assert read_script(normalize("NFD", text)) == read_script(text)


def test_a_long_speech_is_split_at_its_sentences():
    sentence = "I have asked Mr. Pym about the gate a dozen times, and he has never once answered me."
    speech = f"{sentence} " * 7
    first, second = read_script(f"ANA: (to Bo, rising) {speech}[sits] I am _done_.\nBO: Oh.").lines[:2]
    assert (first.line, first.asides, first.stresses) == (
        " ".join([sentence] * 5),
        ((0, "to Bo, rising"),),
        (),
    )
    assert (second.line, second.asides) == (f"{sentence} {sentence} I am done.", ((36, "sits"),))
    assert [second.line.split()[index] for index in second.stresses] == ["done."]


@pytest.mark.parametrize(
    ("speech", "ending"),
    [("and so on, " * 99 + "end", ","), ("la " * 400, "la"), ("雨が降る。" * 250, "。"), ("a" * 1200, "a")],
    ids=["clauses", "words", "japanese", "letters"],
)
def test_a_speech_of_any_kind_is_split_with_nothing_lost(speech, ending):
    lines = [line for _, line in said(f"ANA: {speech}")]
    assert len(lines) == 3 and max(map(len, lines)) <= 500 and lines[0].endswith(ending)
    assert "".join(lines).replace(" ", "") == speech.replace(" ", "")


PIECES = [
    *"\n\n\n ()[]*_.:@!>#^~\\-",
    "\n\n",
    "  ",
    "ANA",
    "Bo",
    "INT. ",
    "I ",
    "sits",
    "ACT I",
    "/*",
    "*/",
    "CAST",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_text_gives_a_script_or_a_refusal(text, fountain):
    try:
        script = read_script(text, fountain=fountain)
    except BadInput:
        return
    assert all(script.cast) and break_down(script).scenes
    for each in script.lines:
        assert each.who in script.cast and (each.line or each.asides)
        assert all(index < len(each.line.split()) for index in each.stresses)
