"""Subtitles and screenplays."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.scene.record.scene import Note, Turn
from core.scene.record.take import Place, Take
from core.scene.script import read_script
from core.world.move import AFTER_THE_LINE, Action, Move
from core.world.speech import estimate_speech
from render.film import lettering
from render.film.cues import ROW_COLUMNS, columns, cues_of, srt_blocks
from render.film.footage import Footage
from render.film.screenplay import paragraphs
from render.film.subtitles import subtitled
from tests.render.export import scenes
from tests.render.film.watching import run_ffmpeg
from tests.scripts import items

AWKWARD = [
    "Listen: it is *not* _that_ bad, 2*3 or a\\*b.",
    "(sighs) Fine. (waves) [[a note]] /* gone */",
    "INT. KITCHEN - DAY",
    "<i>Hi</i> {\\an8} --> \\N <b",
    "# one > two ~ three",
    "你好，Привет — مرحبا 😀",
]


@pytest.fixture(scope="module")
def saying():
    move = scenes.move(1, a="sam")

    def say(line):
        speech = estimate_speech(line)
        clip = move.clips["a"]
        frames = round((speech.end_s + 1) * clip.fps)
        return replace(move, speech=speech, clips={"a": replace(clip, path=np.zeros((frames, 3)))})

    return say


@pytest.mark.parametrize(
    "line", [*AWKWARD, "...", "a" * 500, "我们十点关门，你知道的。" * 20, "so on and " * 50]
)
def test_cues_hold_the_whole_line_in_short_rows_one_after_another(saying, line):
    cues = cues_of(move := saying(line))
    assert "".join(row for cue in cues for row in cue.rows).replace(" ", "") == line.replace(" ", "")
    assert all(len(cue.rows) <= 2 and max(map(columns, cue.rows)) <= ROW_COLUMNS for cue in cues)
    assert all(0 <= cue.first < cue.end <= move.frames for cue in cues)
    assert all(one.end <= other.first for one, other in pairwise(cues))


def test_a_long_line_breaks_between_its_sentences_and_follows_its_words(saying):
    move = saying(
        "I told you that the last train had gone. Nobody in this town ever listens to a word that I say."
    )
    first, second = cues_of(move)
    assert first.rows == ("I told you that the last train had gone.",)
    nobody = next(word for word in move.speech.words if word.text == "Nobody")
    assert 0 <= nobody.start_s - second.first / move.fps < 0.2


def test_the_words_after_a_pause_have_a_cue_of_their_own(saying):
    move = saying("I thought you knew.")
    first, second = cues_of(replace(move, speech=move.speech.resumed(2, 1.9)))
    assert (first.rows, second.rows) == (("I thought",), ("you knew.",)) and second.first / move.fps > 1.7


def test_a_player_takes_no_line_for_styling(saying, tmp_path):
    (tmp_path / "a.srt").write_text("".join(srt_blocks(map(saying, AWKWARD))), encoding="utf-8")
    styled = run_ffmpeg("-i", tmp_path / "a.srt", "-f", "ass", "-").stdout.decode()
    shown = re.findall(r"^Dialogue: (?:[^,]*,){9}(.*?)\r?$", styled, re.MULTILINE)
    assert len(shown) == len(AWKWARD) and shown[-1] == AWKWARD[-1]
    assert "Hi" in shown[3] and "an8" in shown[3] and not re.search(r"[{}]|\\N", shown[3])


@pytest.mark.parametrize("size", [(640, 360), (64, 64), (200, 600)])
def test_a_subtitle_fits_at_the_foot_of_any_picture(size):
    grey = np.full((size[1], size[0], 3), 128, np.uint8)
    changed = (subtitled(grey, ("W" * ROW_COLUMNS, "Привет"), "Zoë") != grey).any(axis=2)
    assert changed.any() and not changed[: size[1] * 2 // 3].any() and not changed[:, [0, -1]].any()


def test_letters_that_no_font_has_are_known():
    assert lettering.lacking("Zoë \U0010fffd") == "\U0010fffd"


def screenplay(move, names, *entries):
    takes = [Take(Place(0, 1, 0), each, 0) if isinstance(each, Move) else each for each in entries]
    footage = Footage(
        [move] * len(takes), names, title="*T*", situation="RAIN", turns=[Turn(1, tuple(takes))]
    )
    return read_script("\n\n".join(paragraphs(footage)), fountain=True)


@pytest.mark.parametrize("line", AWKWARD)
@pytest.mark.parametrize("name", ["Sam", "McCoy", "Dr. 李", "Curtain"])
def test_any_line_and_name_read_back(saying, line, name):
    script = screenplay(saying(""), {"a": name}, Move("a", None, None, line))
    assert [(each.who, each.line, each.asides) for each in script.lines] == [(name, line, ())]
    assert (script.title, script.setting) == ("*T*", "INT. A BARE STAGE. RAIN.")


SIGNS = st.lists(st.sampled_from([*'ab*_\\/[]()~.!#=>@^"', "CUT"]), min_size=1, max_size=5).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(SIGNS, st.booleans()), min_size=1, max_size=5))
def test_any_line_reads_back_with_its_stresses(saying, words):
    line = " ".join(word for word, _ in words)
    stresses = tuple(n for n, (word, marked) in enumerate(words) if marked and any(map(str.isalpha, word)))
    move = Move("a", None, None, line, stresses=stresses)
    script = screenplay(saying(""), {"a": "Sam"}, Note("direction", text="Rain."), move)
    assert [(each.line, each.stresses, each.asides) for each in script.lines] == [(line, stresses, ())]


def test_a_performance_alone_keeps_its_emphasis(saying):
    move = replace(saying(""), speech=estimate_speech("Not that one, this one.", [1, 3, 4]))
    assert list(paragraphs(Footage([move], {"a": "Sam"})))[-1].endswith("\nNot *that* one, *this one*.")


def test_actions_addressees_and_directions_read_back(saying):
    script = screenplay(
        saying(""),
        {"a": "Sam", "b": "Maya", "c": "Al"},
        Move("a", "c", None, "Hello.", (Action("wave"), Action(text="Sam wipes the counter."))),
        Note("direction", text="CUT TO:"),
        Note("listens", "c"),
        Move("b", None, None, "No."),
        Move("a", None, None, "", (Action("nod"),)),
        Move("c", None, None, "Yes."),
    )
    assert items(script)[-5:] == [
        ("Sam", "Hello.", "to Al", "waves, then wipes the counter"),
        "CUT TO:",
        ("Maya", "No."),
        "Sam nods.",
        ("Al", "Yes."),
    ]


def test_a_screenplay_keeps_each_action_at_its_place_in_the_line(saying):
    actions = Action(text="sits", at=0), Action(text="beat", at=2), Action(text="leaves", at=AFTER_THE_LINE)
    take = Take(Place(1, 1, 0), Move("a", None, None, "I thought you knew.", actions, (3,)), 0)
    held = replace(take, move=replace(take.move, actions=(Action(text="A pause.", at=0), *actions)))
    turn = Turn(1, (Note("direction", text="A pause."), held))
    footage = Footage([saying("I thought you knew.")], {"a": "Sam"}, turns=[turn])
    (line,) = read_script("\n\n".join(paragraphs(footage)), fountain=True).lines
    assert (line.line, line.stresses) == (take.move.line, (3,))
    assert list(line.asides) == [(each.at, each.text) for each in actions]
