import numpy as np
import pytest
from outlines.types import Regex
from outlines.types.dsl import String

from core.base.errors import BadInput
from core.models.personas.push import Direction, Neuron, Push
from core.models.runtime import scorer
from core.models.runtime.decoder import GREEDY, Decoder, Sampling
from core.models.runtime.loading import open_reader

PROMPT = ["Two friends meet.\n", "Ana:"]
PUSH = Push((Direction(Neuron(2, 7, 1), 0.6),))
# The branches force different numbers of tokens, so that the rows of a batch fall out of step.
GRAMMAR = Regex(r" (I think that|You|We have always said that) [a-z ]{4,24}\.")
WARM = Sampling(temperature=1.5)


@pytest.fixture(scope="module", params=["tiny", "qwen3.5"])
def decoder(request, tiny_decoder, unrounded, random_model):
    """Without rounding, which depends on how tokens are grouped into passes and would hide a slip."""
    if request.param == "tiny":
        return Decoder(unrounded(tiny_decoder.reader.model))
    return Decoder(open_reader(str(random_model(request.param))))


def count_passes(reader, monkeypatch):
    lengths, feed = [], reader.feed

    def counted(context, rows, keep=1):
        lengths.append(len(rows[0]))
        return feed(context, rows, keep)

    monkeypatch.setattr(reader, "feed", counted)
    return lengths


def test_batching_and_measuring_shifts_change_no_draft(decoder, drain):
    seeds = [[5, number] for number in range(3)]
    tokens, together = drain(decoder.draw(PROMPT, GRAMMAR, seeds, PUSH, WARM, shifts=True))
    alone = [drain(decoder.draw(PROMPT, GRAMMAR, [seed], PUSH, WARM))[1][0] for seed in seeds]
    assert [each.text for each in together] == [each.text for each in alone]
    assert len({each.text for each in together}) == 3
    for number, draft in enumerate(together):
        assert GRAMMAR.matches(draft.text)
        assert "".join(token.text for token in tokens if token.draft == number) == draft.text


def test_a_shift_is_the_pushed_log_probability_less_the_plain_one(decoder, drain):
    tokens, (draft,) = drain(decoder.draw(PROMPT, GRAMMAR, [[1]], PUSH, WARM, shifts=True))
    (pushed,), (plain,) = (decoder.reader.score(PROMPT, [draft.tokens], push) for push in (PUSH, Push()))
    shifts = [token.shift for token in tokens if token.shift is not None]
    np.testing.assert_allclose(shifts, (pushed - plain)[list(draft.logprobs)], atol=0.01)
    assert np.abs(shifts).max() > 0.1


def test_forced_text_is_read_in_one_pass(tiny_decoder, drain, monkeypatch):
    tiny_decoder.reader.read(PROMPT)
    lengths = count_passes(tiny_decoder.reader, monkeypatch)
    grammar = String(" one two three four five six seven eight nine ") + Regex("[1-9]")
    _, (draft,) = drain(tiny_decoder.draw(PROMPT, grammar, [[0]]))
    assert grammar.matches(draft.text)
    assert lengths == [10]


def test_a_prefix_is_read_once_for_each_push(decoder, monkeypatch):
    reader = decoder.reader
    first = reader.read(["A long opening.\n", "Ana:"], PUSH).logprobs
    lengths = count_passes(reader, monkeypatch)
    reader.feed(reader.read(["A long opening.\n", "Ana:"], PUSH), [[5]])
    np.testing.assert_array_equal(reader.read(["A long opening.\n", "Ana:"], PUSH).logprobs, first)
    reader.read(["A long opening.\n", "Ben:"], PUSH)
    assert lengths == [1, len(reader.encode("Ben:"))]
    assert not np.allclose(reader.read(["A long opening.\n", "Ana:"]).logprobs, first)


@pytest.mark.parametrize("sampling", [GREEDY, Sampling(temperature=0.4)])
def test_a_guess_changes_no_draft(decoder, drain, sampling):
    seeds, grammar = [[5, number] for number in range(3)], Regex(r" (I think that|You) [a-z ]{4,12}\.?")
    _, usual = drain(decoder.draw(PROMPT, grammar, seeds, PUSH, sampling))
    text = usual[0].text
    for guess in (text, text[:-3] + "zz", text[:7], text + " And more.", "Not in the grammar"):
        tokens, drafts = drain(decoder.draw(PROMPT, grammar, seeds, PUSH, sampling, guess=guess))
        assert [each.tokens for each in drafts] == [each.tokens for each in usual]
        assert "".join(token.text for token in tokens if token.draft == 1) == usual[1].text
        for draft, same in zip(drafts, usual, strict=True):
            assert draft.logprobs == pytest.approx(same.logprobs, abs=0.01)


def test_a_right_guess_takes_one_pass_with_the_prompt_s_last_part(tiny_decoder, drain, monkeypatch):
    grammar = Regex(r" [A-Za-z ,']{20,60}[.?!]")
    _, (usual,) = drain(tiny_decoder.draw(PROMPT, grammar, [[0]]))
    lengths = count_passes(tiny_decoder.reader, monkeypatch)
    drain(tiny_decoder.draw(PROMPT, grammar, [[0], [1]], guess=usual.text))
    assert lengths == [len(tiny_decoder.reader.encode(PROMPT[-1])) + len(usual.tokens)]


def test_forgetting_prefixes_changes_no_result(tiny_decoder, monkeypatch):
    reader = tiny_decoder.reader
    remembered = reader.read(PROMPT).logprobs
    monkeypatch.setattr(scorer, "KEPT_TOKENS", 0)
    reader.read(["Something else."])
    lengths = count_passes(reader, monkeypatch)
    np.testing.assert_array_equal(reader.read(PROMPT).logprobs, remembered)
    assert len(lengths) == len(PROMPT)


def test_a_vetoed_token_is_never_written(tiny_decoder, drain):
    grammar = Regex(" (Hello|Zebra)")
    assert drain(tiny_decoder.draw(PROMPT, grammar, [[0]]))[1][0].text == " Hello"
    shy = Sampling(veto=lambda text: "H" in text)
    assert drain(tiny_decoder.draw(PROMPT, grammar, [[0]], sampling=shy))[1][0].text == " Zebra"


def test_a_character_split_across_tokens_streams_whole(tiny_decoder, drain):
    tokens, _ = drain(tiny_decoder.draw(PROMPT, Regex("[雷雹]{2}"), [[0]]))
    assert set("".join(token.text for token in tokens)) <= set("雷雹")


def test_a_prompt_longer_than_the_model_reads_is_refused(random_model):
    reader = open_reader(str(random_model("gpt2")))
    with pytest.raises(BadInput, match="at most 1024 tokens"):
        reader.read(["word " * 1100])
