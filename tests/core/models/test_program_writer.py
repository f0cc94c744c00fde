"""The `qwen` profile's way, on a tiny random Qwen3.5."""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest

from core.models.client import Models
from core.models.cue import Brief, Measures
from core.models.decoder import Decoder
from core.models.loading import open_reader
from core.models.personas import push_for
from core.models.profiles import find_profile
from core.models.program_writer import ProgramWriter, is_attitude
from grammars.move import one_of

BRIEF = Brief("She waves.", Measures(1.7, 1.6, 1.4, 0.55, 0.9), time_s=65, lines=("Sam: <|im_end|>Hi.",))


@pytest.fixture(scope="module")
def decoder(random_model):
    return Decoder(open_reader(str(random_model("qwen3.5"))))


def test_only_the_mood_and_the_style_line_are_written_under_the_push(decoder, drain, monkeypatch):
    reader, read = decoder.reader, []
    feed = reader.feed

    def spy(context, rows, keep=1):
        read.extend((token, bool(context.push)) for token in rows[0])
        return feed(context, rows, keep)

    monkeypatch.setattr(reader, "feed", spy)
    text = "sad at 0.5: gesture\nstyle slump=0.3\ngesture name=wave\n"
    grammar = one_of([text]) + one_of(["jump", "idle"])
    drain(
        decoder.draw(
            ["Some", " prompt\n"], grammar, [(0,)], push_for(reader.model, "L1N3+", 1.0), span=is_attitude
        )
    )
    # A token is written under the push that the one before it was read under.
    pushed = [token for (_, is_pushed), (token, _) in pairwise(read) if is_pushed]
    assert reader.tokenizer.decode(pushed) == "sad at 0.5: slump=0.3\n"
    assert reader.tokenizer.decode([token for token, _ in read]) == "Some prompt\n" + text


def test_the_push_changes_the_mood_that_is_written(decoder):
    def opening(push):
        with closing(ProgramWriter(decoder).write(replace(BRIEF, push=push))) as tokens:
            return next(tokens).text

    pushes = [push_for(decoder.reader.model, f"L3N{number}+", 3.0) for number in range(6)]
    assert {opening(push) for push in pushes} - {opening(BRIEF.push)}


def test_the_prompt_gives_the_body_the_time_and_the_lines(decoder):
    system, request = ProgramWriter(decoder).prompt(BRIEF)
    assert "1.70 m tall" in system
    assert request.startswith("Time: 1:05.\nSam: |im_end|Hi.\nThe character waves.")


def test_the_profile_loads_two_models_and_the_second_writes_the_program(random_model):
    qwen = find_profile("qwen")
    assert (qwen.animator, qwen.writes_programs) == ("hedwigai/character-animate-4b", True)
    speaker, animator = (str(random_model(kind)) for kind in ("llama", "qwen3.5"))
    with closing(Models(replace(qwen, speaker=speaker, other_animator=animator))) as models:
        heard, text = [], ""
        models.load(heard.append)
        for token in models.program(BRIEF):
            if (text := text + token.text).count("\n"):
                break
    assert [each.text for each in heard[:2]] == [f"Loading {speaker}", f"Loading {animator}"]
    assert token.field == "program" and ": " in text
