"""The finder's parts, on very small models of each kind of MLP, and on a scripted bench."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from core.base.errors import BadInput
from core.base.progress import finish
from core.lab.neurons import finder
from core.lab.neurons.gradients import SlopeReader
from core.lab.neurons.judging import Jury
from core.lab.neurons.likeness import Heard
from core.lab.neurons.permutation_test import beats
from core.lab.neurons.ranking import BLEND, CANDIDATES, Ranker, Shortlist
from core.lab.neurons.search import flat_lines, moments, search_for, shipped_lines, shipped_personas
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.models.runtime.loading import open_for_gradients, open_reader
from core.models.runtime.networks import widening
from core.models.speaker.moods import FLAT_LINES

SEARCH = search_for("grumpy", ["Go away.", "I hate mornings.", "Not again.", "Who ate my toast?"], "angry")
ONE, OTHER, *REST = (Neuron(2, index, 1) for index in range(8))
SHORTLIST = Shortlist({ONE: 1.0, OTHER: 0.9}, (ONE, OTHER, *REST))


@pytest.mark.parametrize("kind", ["llama", "qwen3.5", "gpt2", "opt"])
def test_a_slope_foretells_what_a_small_push_does_and_every_kind_is_ranked(random_model, kind):
    reader, plain = (
        open_for_gradients(str(random_model(kind))),
        open_reader(str(random_model(kind)), exact=True),
    )
    slopes, texts = (
        SlopeReader(reader),
        [reader.encode("Well, it is late and we should go."), reader.encode("No, not yet.")],
    )
    read = slopes.read(texts, 1, lambda logprobs, tokens: logprobs[range(len(tokens) - 1), tokens[1:]].sum())
    layer, dose = slopes.layers[1], 0.002
    foretold = slopes.by_neuron(read.gradients)[:, 1] * reader.steering.medians[layer]
    index = int(foretold[0].abs().argmax())

    def score(tokens, sign):
        push = Persona("", (Neuron(layer, index, sign),)).push(dose)
        return plain.score([plain.tokenizer.decode(tokens[:1])], [tokens[1:]], push)[0].sum()

    measured = [(score(each, 1) - score(each, -1)) / (2 * dose) for each in texts]
    np.testing.assert_allclose(measured, foretold[:, index], rtol=0.05, atol=0.05)
    shortlist = finish(Ranker(reader).shortlist(SEARCH))
    assert len(set(shortlist.blend)) == BLEND and len(shortlist.candidates) == CANDIDATES
    assert {each.layer for each in shortlist.blend} <= set(slopes.layers)


@pytest.mark.parametrize("native", [torch.bfloat16, torch.float32])
def test_a_model_stored_in_bfloat16_is_pushed_and_ranked(random_model, tmp_path, monkeypatch, native):
    monkeypatch.setattr(widening, "NATIVE_TYPE", native)
    exact = open_reader(str(random_model("qwen3.5")), exact=True)
    exact.network.module.bfloat16().save_pretrained(tmp_path)
    exact.tokenizer.save_pretrained(tmp_path)
    reader = open_for_gradients(str(tmp_path))
    for each in (reader, open_reader(str(tmp_path))):
        torch.testing.assert_close(each.steering.column(ONE), exact.steering.column(ONE), atol=1e-6, rtol=0)
    assert len(finish(Ranker(reader).shortlist(SEARCH)).blend) == BLEND


class Staged:
    """A bench and an ear in one. It is given functions of a push, and each line names its push."""

    def __init__(self, likeness, is_fluent=lambda push: True, mood=lambda push: "angry"):
        self.likeness, self.is_fluent, self.mood, self.pushes = likeness, is_fluent, mood, {}
        self.reader = SimpleNamespace(
            model="staged", steering=SimpleNamespace(hashes=lambda axes: ("hash",) * len(axes))
        )
        self.moments = set()

    def lines(self, moment, push, count, seed=0):
        self.moments.add(moment)
        self.pushes |= (new := {f"{push} {seed} {number}": push for number in range(count)})
        return list(new)

    def moods(self, said, push):
        return [
            {self.mood(push): 1.0, **({} if self.mood(push) == "angry" else {"angry": 0.0})} for _ in said
        ]

    def hear(self, lines):
        return [
            Heard(line, self.likeness(self.pushes[line]), -2, self.is_fluent(self.pushes[line]))
            for line in lines
        ]

    def holds(self, claim, lines):
        return [each.likeness for each in self.hear(lines)]


def length(push):
    return float(np.linalg.norm([each.dose for each in push.directions]))


def real(push):
    return 0 if any(each.random for each in push.directions) else length(push)


def by_blend(push):
    return real(push) * len(push.directions) / 8


@pytest.fixture
def found(monkeypatch):
    def find(staged, search=SEARCH):
        monkeypatch.setattr(finder, "Ear", lambda *_: staged)
        return finish(finder.Finder(staged, search).find(SHORTLIST))

    return find


@pytest.mark.parametrize(("limit", "dose"), [(1.3, 1.24), (0.65, 0.6), (0.45, 0.42), (0.3, 0.29)])
def test_the_dose_is_the_strongest_that_stays_fluent(found, limit, dose):
    persona = found(Staged(by_blend, lambda push: length(push) < limit))
    assert (persona.kind, persona.dose, persona.weak) == ("blend", dose, False)
    assert persona.recommended[0] < dose <= persona.recommended[1] < limit


def test_one_neuron_is_taken_only_if_it_does_the_words_and_the_mood(found):
    assert found(Staged(real, lambda push: length(push) < 0.65)).axes == (ONE,)
    moody = Staged(real, mood=lambda push: "angry" if len(push.directions) > 1 else "neutral")
    assert found(moody).kind == "blend"


def test_a_search_for_a_single_neuron_takes_no_blend_and_lists_its_candidates(found):
    def mood(push):
        return "angry" if any(each.axis == OTHER for each in push.directions) else "neutral"

    persona = found(Staged(by_blend, lambda push: length(push) < 0.65, mood), replace(SEARCH, single=True))
    assert persona.axes == (OTHER,)
    assert persona.figures["finder"]["candidates"] == [
        {"neuron": str(OTHER), "score": 0.9, "mood": 1},
        {"neuron": str(ONE), "score": 1, "mood": 0},
    ]


@pytest.mark.parametrize(
    "staged",
    [Staged(lambda push: 0.0), Staged(length), Staged(real, lambda push: not push)],
    ids=["no effect", "a random push does as much", "never fluent"],
)
def test_it_says_so_when_nothing_beats_the_controls(found, staged):
    persona = found(staged)
    assert persona.weak and persona.evidence.startswith("Nothing fluent beat the controls.")


def test_the_judge_marks_what_fails_and_sees_none_of_the_finder_s_text():
    persona, staged = (
        Persona("grumpy", (ONE,), mood="angry"),
        Staged(real, mood=lambda push: "angry" if real(push) else "sad"),
    )
    judged = Jury(staged, staged.holds).judged(replace(persona, weak=True))
    assert not judged.weak and judged.figures["judge"]["mood"] == {
        "name": "angry",
        "pushed": 12,
        "none": 0,
        "random": 0,
    }
    assert not staged.moments & set(moments("finder")) and not set(flat_lines()) & set(FLAT_LINES)
    for failing in (Staged(length), Staged(lambda push: 0.5)):
        assert Jury(failing, failing.holds).judged(persona).weak
    # Its lines are no shorter than any others.
    assert Jury(staged, staged.holds).judged(replace(persona, name="curt")).weak


def test_a_difference_between_situations_is_not_taken_for_an_effect():
    assert beats([1, 2, 3, 4, 5], [-1, -2, -3, -4, 0]) == pytest.approx(1 / 252, abs=0.002)
    assert beats([0, 0, 0], [0, 0, 0]) == 1
    ours, theirs = [1, 1, 1, 1, 101, 101, 101, 101], [0, 0, 0, 0, 100, 100, 100, 100]
    assert beats(ours, theirs, groups=2) < 0.001 and beats(ours, theirs) > 0.05


def test_each_shipped_persona_can_be_searched_for_by_its_name_alone():
    assert len(shipped_personas()) == 13
    for name, row in shipped_personas().items():
        assert search_for(name.upper()).lines == tuple(shipped_lines(name))
        assert "claim" in row or "count" in row
    assert search_for("upbeat").mood == "happy" and search_for("upbeat", mood="none").mood == ""


@pytest.mark.parametrize(
    ("name", "lines", "mood", "message"),
    [
        ("grumpy", None, None, "needs example lines"),
        ("grumpy", ["No.", "No.", " ", "Go."], None, "not 2"),
        ("grumpy", ["a" * 501, "b", "c"], None, "at most 500"),
        ("grumpy", ["a", "b", "c"], "angy", "did you mean 'angry'"),
        ("a+b", ["a", "b", "c"], None, "letters, digits"),
        ("../x", ["a", "b", "c"], None, "letters, digits"),
        ("None", ["a", "b", "c"], None, "already means"),
        ("L3N4-", ["a", "b", "c"], None, "already means"),
    ],
)
def test_a_bad_search_is_refused_by_name(name, lines, mood, message):
    with pytest.raises(BadInput, match=message):
        search_for(name, lines, mood)
