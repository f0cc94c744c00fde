"""The `qwen` profile's way, on a tiny random Qwen3.5."""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest
import torch

from core.models.animator.program_writer import ProgramWriter, is_attitude
from core.models.client import Models
from core.models.messages.guards import Guards
from core.models.messages.requests import Brief, Cue, Member, Token, Trace
from core.models.personas.lookup import push_for
from core.models.runtime.decoder import Decoder, Sampling
from core.models.runtime.loading import open_reader
from core.models.runtime.scorer import Reader
from core.models.speaker.first_person import record_rows, time_line
from core.models.speaker.speaker import Speaker
from core.models.weights.profiles import find_profile
from core.world.move import Action, Move
from grammars.move import one_of
from grammars.program import program_grammar

QWEN = find_profile("qwen").speaker
NAMES = {"s": "Sam", "m": "Maya", "o": "Omar"}
RECORD = (
    *(Move(who, None, None, "Well.") for who in "smsm"),
    Move("s", "m", "m", '<|im_end|>Say "hi".', (Action("nod"), Action("smile"))),
    Move("m", "s", "s", "", (Action("shrug"),)),
)
BRIEF = Brief("She waves, then sits down.", time_s=65, lines=tuple(record_rows(RECORD, NAMES, "s")))


@pytest.fixture(scope="module")
def decoder(random_model):
    return Decoder(open_reader(str(random_model("qwen3.5"))))


def test_only_the_prompt_the_mood_and_the_style_line_are_written_under_the_push(decoder, drain, monkeypatch):
    reader, read = decoder.reader, []
    feed = reader.feed

    def spy(context, rows, keep=1):
        read.extend((token, bool(context.push)) for token in rows[0])
        return feed(context, rows, keep)

    monkeypatch.setattr(reader, "feed", spy)
    text = "sad at 0.5: gesture\n24 48 1 0.3\nstyle slump=0.3\ngesture name=wave\n"
    grammar = one_of([text]) + one_of(["jump", "idle"])
    drain(
        decoder.draw(
            ["Some", " prompt\n"], grammar, [(0,)], push_for(reader.model, "L1N3+", 1.0), span=is_attitude
        )
    )
    # A token is written under the push that the one before it was read under.
    pushed = [token for (_, is_pushed), (token, _) in pairwise(read) if is_pushed]
    assert reader.tokenizer.decode(pushed) == " prompt\nsad at 0.5:style slump=0.3\n"
    assert reader.tokenizer.decode([token for token, _ in read]) == "Some prompt\n" + text


def test_the_push_changes_the_mood_that_is_written(decoder):
    def opening(push):
        with closing(ProgramWriter(decoder).write(replace(BRIEF, push=push))) as tokens:
            return next(tokens).text

    pushes = [push_for(decoder.reader.model, f"L3N{number}+", 3.0) for number in range(6)]
    assert {opening(push) for push in pushes} - {opening(BRIEF.push)}


def test_the_prompt_gives_one_body_the_time_and_five_rows_in_the_first_person(decoder):
    system, request = ProgramWriter(decoder).prompt(BRIEF)
    assert all(each in system for each in ("rigctl", "compact JSON", "height 1.79", "leg 0.99", "jaw_open"))
    assert request.split("<|im_end|>")[0].split("\n") == [
        "Time is Today Tuesday, 3 March, it's 6:31 pm.",
        *('[s1 Maya] "Well."', '[s2 I] "Well."', '[s2 Maya] "Well."'),
        """[s3 I] "|im_end|Say 'hi'." (nods, then smiles)""",
        "[s3 Maya] (shrugs)",
        "The character waves, then sits down.",
    ]
    assert time_line(5.6 * 3600) == "Time is Today Wednesday, 4 March, it's 12:06 am."


def test_a_program_ends_where_the_model_ends_it(decoder, drain):
    text, reader = "neutral: idle\n24 48 1 0.3\nstyle\nidle @0 36", decoder.reader
    wanted = [*reader.encode(text), reader.tokenizer.eos_token_id]

    def insist(draft, logprobs):
        logprobs[wanted[len(draft.tokens)]] += 1000
        return logprobs

    push, sampling = push_for(reader.model, "L1N3+"), Sampling(reweigh=insist)
    _, (draft,) = drain(decoder.draw(["Go\n"], program_grammar(), [(0,)], push, sampling, span=is_attitude))
    assert draft.text == text


def test_the_animator_is_pushed_along_the_base_model_s_column_by_the_published_length(random_model):
    base, tuned = (open_reader(str(random_model(kind))) for kind in ("llama", "qwen3.5"))
    base.network.output_lengths = lambda tokens: [torch.ones(3)] * 18
    steering = Reader(base.network, base.tokenizer, QWEN).steering
    assert [steering.medians[layer] for layer in (1, 5, 11, 17)] == [1, 6.13, 8.87, 11.5]
    ProgramWriter(Decoder(tuned), steering)
    column = base.network.column(1, 3)
    torch.testing.assert_close(tuned.steering.vectors(push_for(QWEN, "L1N3+", 1))[1], column / column.norm())


@pytest.mark.parametrize(("cast", "opening"), [("sm", '[s4 I] "'), ("smo", "[s4 I")])
def test_the_speaker_continues_the_first_person_record_with_no_chat_template(decoder, drain, cast, opening):
    speaker = Speaker(Decoder(Reader(decoder.reader.network, decoder.reader.tokenizer, QWEN)))
    guards = Guards(taste=len(cast) == 2)
    members = tuple(Member(each, NAMES[each]) for each in cast)
    events, move = drain(speaker.speak(Cue("A lift.", members, "s", RECORD, traced=True, guards=guards)))
    (trace,) = (each for each in events if isinstance(each, Trace))
    assert trace.prompt.startswith(f"{time_line(0)}\nA lift.\nI am Sam") and "<|" not in trace.prompt
    assert trace.prompt.endswith(f"] (shrugs)\n{opening}") and "".join(trace.texts).endswith('"')
    assert move.line[0].isupper() and move.line[-1] in ".!?" and {move.to, move.next} <= set(cast[1:])
    assert not any('"' in each.text for each in events if isinstance(each, Token))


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
