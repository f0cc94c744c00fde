"""The Fountain reader, held to screenplain's results wherever that follows the syntax."""

import io

import pytest
from screenplain import types
from screenplain.parsers.fountain import parse
from screenplain.richstring import parse_emphasis

from core.base.errors import BadInput
from core.scene.script import read_script
from core.scene.script.elements import (
    Dialogue,
    Direction,
    Heading,
    Parenthetical,
    Spoken,
    Title,
    Transition,
)
from core.scene.script.emphasis import read_emphasis
from core.scene.script.fountain import read_fountain

CASES = [
    "EXT. QUAY - DAWN\n\nint. shed\n\nEST. TOWN\n\nINT./EXT. VAN\n\nINT/EXT VAN\n\nI/E VAN",
    "INTERIOR of a shed.\n\nESTHER\nHello.",
    ".THE ROOF\n\n...and then the rain.\n\nINT. SHED - DAY #12-A#",
    "ANA\nOne.\nTwo.\n\nBO (O.S.)\n(softly)\nThree.\n(a beat)\nFour.",
    "ANA (on the radio)\nCome in.\n\nK9\nWoof.\n\n42\nis no name.",
    "        ANA\n    (indented)\n\tStill a speech.",
    "@McRae\nHello.\n\n@李\n你好。\n\nAna\nis no name.",
    "ANA\n\nA name over a blank row is action.",
    "!BANG\nBANG\n\n!INT. NO HEADING",
    "ANA\nFirst.\n  \nStill first.\n\nShe stops.",
    "ANA\nNow.\n\nBO ^\nNow!",
    "ANA\n(wrapped over\ntwo rows)\nYes.",
    "ANA\nNote: this is said.\nSTOP\n# and this\nINT. AND THIS",
    "Rain.\n\nCUT TO:\n\nSMASH CUT TO:\n\n> Fade to grey.\n\nCut to: a door.",
    "> INTERVAL <\n\n>two<\n>rows<",
    "# Act\n\n= She arrives.\n\n## Part\n\nRain.\n\n===\n\nSnow.",
    "Rain.[[too wet?]]\n\n[[alone]]\n\nANA\nHi.[[over\ntwo rows]]",
    "Rain.\n\n/*\nANA\nCut.\n\nINT. GONE\n*/\n\nBO\nKept./* not this */",
    "Title: The Quay\nSeries: 2\nContact:\n    Tel: 1\n\tNo mail\n\nANA\nHi.",
    "Title:\n    _**THE**_\n    QUAY\n\nSUPER: Leeds\n\nANA: is action",
    "2ND GUARD\nHalt.\n\nTHE MAN WHO CAME ABOUT THE GAS\nWhy?\n\nDR. PYM, JR.\nBecause.",
]


def words(rows):
    return " ".join(" ".join(map(str, rows)).split())


def theirs(text):
    screenplay = parse(io.StringIO(text))
    if title := screenplay.title_page.get("Title"):
        yield "title", words(map(parse_emphasis, title))
    for each in screenplay:
        if isinstance(each, types.Slug | types.Transition):
            yield "heading" if isinstance(each, types.Slug) else "transition", str(each.line)
        elif isinstance(each, types.Action):
            yield "action", words(each.lines)
        elif isinstance(each, types.Dialog | types.DualDialog):
            for speech in (each.left, each.right) if isinstance(each, types.DualDialog) else (each,):
                said, asides = (
                    words(t for aside, t in speech.blocks if aside == wanted) for wanted in (0, 1)
                )
                yield str(speech.character), said, asides, speech is getattr(each, "right", None)


def ours(text):
    for each in read_fountain(text):
        if isinstance(each, Dialogue):
            cue = words([each.who, *(f"({extension})" for extension in each.extensions)])
            said = words(part.text for part in each.parts if isinstance(part, Spoken))
            asides = words(f"({part.text})" for part in each.parts if isinstance(part, Parenthetical))
            yield cue, said, asides, each.dual
        elif isinstance(each, Heading | Transition):
            yield type(each).__name__.lower(), each.text.upper()
        else:
            yield "title" if isinstance(each, Title) else "action", each.text


@pytest.mark.parametrize("text", CASES)
def test_elements_are_screenplains(text):
    assert list(ours(text)) == list(theirs(text)) != []


@pytest.mark.parametrize(
    "row",
    [
        "One *two* three **four** five ***six*** and _seven eight_.",
        "_An *inner* word_ and **a *second* one** here",
        "Press *5 and then 6*, twice.",
        r"The code is **\*42\*** today, not \*41\*.",
        "un*believ*able, 2 * 3 * 4, a lone _ and *open",
    ],
)
def test_emphasis_is_screenplains(row):
    spoken, rich = read_emphasis(row), parse_emphasis(row)
    assert spoken.text == str(rich)
    marked = "".join(spoken.text[start:end] for start, end in spoken.emphasis)
    assert marked == "".join(each.text for each in rich.segments if each.styles)


def test_a_star_after_a_space_closes_nothing():
    assert read_emphasis("Press *5 and then *6, twice.") == Spoken("Press *5 and then *6, twice.")


def test_every_element_has_its_row():
    text = "Title: T\n\n/* one\n\ntwo */\n\nINT. SHED\n\n[[a\nnote]]\nRain.\n\nANA (V.O.) ^\n*Hi*.\n\nCUT TO:"
    assert read_fountain(text) == [
        Title(1, "T"),
        Heading(7, "INT. SHED"),
        Direction(11, "Rain."),
        Dialogue(13, "ANA", (Spoken("Hi.", ((0, 2),)),), ("V.O.",), dual=True),
        Transition(16, "CUT TO:"),
    ]


def test_lyrics_escapes_and_brackets_beside_words_are_said():
    script = read_script("ANA\n~La la\n(low) a\\_b\\_c *not\nclosed*", fountain=True)
    assert [(each.line, each.asides, each.stresses) for each in script.lines] == [
        ("La la (low) a_b_c *not closed*", (), ())
    ]


def test_a_heading_or_transition_with_no_blank_row_under_it_is_no_speaker():
    script = read_script("FADE IN:\nINT. SHED\nRain.\n\nCUT TO:\nEXT. YARD\nANA\nHi.", fountain=True)
    assert (script.cast, script.setting) == (("Ana",), "INT. SHED. Rain. EXT. YARD.")


def test_two_spaces_between_speeches_are_ambiguous_unless_every_row_has_them():
    text = "ANA\nHi.\n\nBO\nHello.\n"
    with pytest.raises(BadInput, match="row 3 holds two spaces"):
        read_script(text.replace("\n\n", "\n  \n"), fountain=True)
    assert read_script(text.replace("\n", "  \n"), fountain=True) == read_script(text, fountain=True)


def test_names_get_their_usual_capitals():
    names = ["2nd Guard", "Man in the Hat", "McRae", "Dr. O'Hara", "Henry IV", "Ana's Aunt", "Оля"]
    text = "".join(f"@{name.upper().replace('MC', 'Mc')}\nHi.\n\n" for name in names)
    assert read_script(text, fountain=True).cast == tuple(names)
