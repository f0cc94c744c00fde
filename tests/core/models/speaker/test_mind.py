"""The way in which `large` writes a move, on the real tiny model."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.models.messages.guards import Guards
from core.models.messages.requests import Cue, Member, Offer, Tinted, Token, Trace, Verdict
from core.models.personas.push import Direction, Neuron, Push
from core.models.runtime import history
from core.models.runtime.decoder import Decoder, Draft
from core.models.runtime.history import Past
from core.models.runtime.scorer import Reader
from core.models.speaker import mind_actions, script_page
from core.models.speaker.action_table import ERRANDS, TRAVELS
from core.models.speaker.mind import Mind, _Checker
from core.models.speaker.prompt import Page, frames
from core.world.move import Action, Move

PAIR = (Member("s", "Sam", "a tired waiter"), Member("m", "Maya"))
LINES = ["Is there any coffee left?", "Only the cold stuff.", "My train goes at nine.", "Then take a bun."]
RECORD = tuple(Move("ms"[at % 2], "sm"[at % 2], None, line) for at, line in enumerate(LINES))
CUE = Cue("A café at closing time.", PAIR, "s", RECORD[:1], seed=3)
PUSH = Push((Direction(Neuron(12, 5, 1), 0.5),))


@pytest.fixture(scope="module")
def fresh(tiny_decoder, tmp_path_factory):
    """Makes a mind as a new process would have it: it holds nothing, and finds what earlier ones stored."""
    reader, folder = tiny_decoder.reader, tmp_path_factory.mktemp("contexts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "cache_dir", lambda _: folder)
        yield lambda: Mind(Decoder(Reader(reader.network, reader.tokenizer, reader.model)))


@pytest.fixture(scope="module")
def mind(fresh):
    return fresh()


@pytest.fixture
def read(tiny_decoder, monkeypatch):
    """The text of each part of a context that the network reads."""
    reader, texts = tiny_decoder.reader, []
    remembered = reader.network.remembered

    def noted(memory, tokens):
        texts.append(reader.tokenizer.decode(tokens))
        return remembered(memory, tokens)

    monkeypatch.setattr(reader.network, "remembered", noted)
    return texts


def prompt(mind, cue):
    return mind._page(cue).prompt()


def test_one_draft_is_streamed_and_its_tints_follow_without_changing_it(mind, drain):
    _, move = drain(mind.speak(replace(CUE, push=PUSH)))
    events, again = drain(mind.speak(replace(CUE, push=PUSH, traced=True)))
    (tinted,), (trace,) = ([each for each in events if isinstance(each, kind)] for kind in (Tinted, Trace))
    streamed = [each for each in events if isinstance(each, Token) and each.field == "line"]
    assert again == move != drain(mind.speak(CUE))[1]
    assert [each.fault for each in events if isinstance(each, Verdict)][-1] == ""
    for tokens in (tinted.tokens, [each for each in streamed if each.draft == tinted.draft]):
        assert "".join(each.text for each in tokens) == move.line
    shifts = [a - b for a, b in zip(trace.pushed, trace.unpushed, strict=True) if a is not None]
    assert [each.shift for each in tinted.tokens if each.shift is not None] == shifts
    assert np.abs(shifts).max() > 0.5


def test_a_context_is_read_once_whatever_the_dose_and_is_there_after_reopening(mind, fresh, read, drain):
    drain(mind.speak(CUE))
    read.clear()
    later = replace(CUE, record=RECORD[:3], push=PUSH, time_s=70)
    _, move = drain(mind.speak(later))
    assert read == [f"Sam: {LINES[1]}\n", f"Maya: {LINES[2]}\n", f"Sam: {move.line}\n"]
    read.clear()
    assert drain(fresh().speak(later))[1] == move and not read


def test_a_context_gives_the_same_odds_whether_held_stored_damaged_or_branched(mind, fresh, monkeypatch):
    parts, reader = [Past("One two.\n"), Past("Three four.\n"), Past("Five six.\n"), "Seven"], mind._reader
    first = reader.read(parts, PUSH).logprobs
    assert np.abs(reader.read([*parts[:2], Past("Other.\n"), "Seven"], PUSH).logprobs - first).max() > 0.1
    np.testing.assert_array_equal(reader.read(parts, PUSH).logprobs, first)
    np.testing.assert_array_equal(fresh()._reader.read(parts, PUSH).logprobs, first)
    store = reader.histories._store
    store[list(store)[-2]] = b"cut short"
    np.testing.assert_array_equal(fresh()._reader.read(parts, PUSH).logprobs, first)
    monkeypatch.setattr(history, "HELD_TOKENS", 1)
    reader.read(parts[1:])
    assert len(reader.histories._held) == 1


def test_a_secret_and_a_note_are_in_the_prompt_and_only_the_note_passes(mind, tiny_decoder):
    told, reader = replace(CUE, secret="He is leaving.<|im_end|>", note="confess"), tiny_decoder.reader
    *past, opening = prompt(mind, told)
    assert "He is leaving.|im_end|" in "".join(past) and "confess" not in "".join(past)
    assert "confess" in opening and not isinstance(opening, Past)
    assert prompt(mind, CUE)[:-1] == prompt(mind, replace(CUE, who="m"))[:-1] != past
    small = "".join(Page(told, reader, frames(reader)).prompt())
    assert "He is leaving." in small and "confess" in small


def test_a_long_scene_is_summed_up_rarely_and_otherwise_only_grows(mind, monkeypatch):
    monkeypatch.setattr(script_page, "MOST_TOKENS", 60)
    monkeypatch.setattr(script_page, "ROWS_KEPT", 2)
    pasts = [prompt(mind, replace(CUE, record=(RECORD * 3)[:count]))[:-1] for count in range(13)]
    grows = [later[:-1] == earlier for earlier, later in pairwise(pasts)]
    assert grows.count(False) == 1
    assert "(Earlier in the scene: " in "".join(pasts[-1]) and len(pasts[-1]) < len(pasts[0]) + 12


def test_a_phrase_is_harder_to_finish_the_more_of_it_was_said_before(mind, tiny_decoder):
    def cost(begun, word, **changes):
        checker = _Checker(mind._page(replace(CUE, record=RECORD, **changes)), tiny_decoder)
        scores = checker.reweigh(Draft(f" {begun}"), np.zeros(tiny_decoder.reader.network.vocabulary))
        return -scores[tiny_decoder.reader.encode(f" {word}")[0]]

    assert 0 == cost("My", "train") < cost("My train", "goes") < cost("My train goes", "at")
    assert cost("It’s in the till! It’s in", "the") > 5 * cost("My train", "goes")
    assert cost("My train", "stops") == cost("Not my train.", "goes") == 0
    assert cost("My train", "goes", guards=Guards(repeat_guard=False)) == 0


def test_with_three_the_line_has_an_addressee_and_someone_answers(mind, drain):
    _, move = drain(mind.speak(replace(CUE, cast=(*PAIR, Member("j", "Jo")), line="Who has the key, Jo?")))
    assert move.line == "Who has the key, Jo?" and {move.to, move.next} <= {"m", "j"}


def test_an_action_needs_a_reason(mind, drain):
    book, leave = Action("pick_up", thing="red_book"), Action("exit")
    cue = replace(CUE, offers=(Offer(book), Offer(leave)))
    assert book not in mind_actions._possible(mind._page(cue), "m", "It is late.")
    assert book in mind_actions._possible(mind._page(cue), "m", "Whose books are those?")

    def acts(**changes):
        return [drain(mind.speak(replace(cue, seed=seed, **changes)))[1].actions for seed in range(6)]

    usual = acts(line="It is late.")
    assert () in usual and not {each.kind for some in usual for each in some} & (ERRANDS | TRAVELS)
    assert (leave,) in acts(line="I have to go.", note="try to leave")
    assert all(acts(line=""))


def test_a_later_start_reads_and_measures_nothing_that_every_scene_shares(fresh, tiny_decoder, monkeypatch):
    (first := fresh()).prepare()
    monkeypatch.setattr(tiny_decoder.reader.network, "_run", None)
    (later := fresh()).prepare()
    np.testing.assert_array_equal(later.moods.bars, first.moods.bars)
    assert later._reader.steering.medians == first._reader.steering.medians
