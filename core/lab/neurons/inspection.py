"""Inspects a persona: where its neurons fire, and for each dose, sample lines, promoted words and fluency."""

from collections.abc import Generator, Sequence

import numpy as np

from core.base.progress import Progress
from core.lab.neurons.firing import equivalents, measure_firing
from core.lab.neurons.readings import Inspection, SweepStep
from core.lab.neurons.sampling import Sampler, is_sound
from core.lab.neurons.search import flat_lines, moments
from core.models.personas.persona import Persona
from core.models.personas.push import NO_PUSH, Neuron, Push
from core.models.runtime.push_vectors import CALIBRATION
from core.models.runtime.scorer import Context, LogProbs
from core.models.speaker.word_filter import is_blocked

WORDS = 10
HIDDEN = "(hidden by the word filter)"


def sweep(
    sampler: Sampler, persona: Persona, doses: Sequence[float], count: int, filtered: bool
) -> Generator[Progress, None, Inspection]:
    """Every dose draws the same random numbers, so that lines part only where they must."""
    neurons = [each for each in persona.axes if isinstance(each, Neuron) and not persona.random]
    tokens, firings = yield from measure_firing(sampler.reader, neurons)
    moment, flat = moments("finder")[0], flat_lines()[:1]
    page, usual, readings = sampler.page(moment), _next_words(sampler, NO_PUSH), []
    for number, dose in enumerate(doses):
        yield Progress("inspect", f"{persona.name} at {dose:g}", number / len(doses))
        push = persona.push(dose)
        lines = sampler.lines(moment, push, count)
        logprobs = sampler.reader.score(
            page.prompt(), [sampler.reader.encode(page.written(None, line) + page.closing) for line in lines]
        )
        words = _promoted(sampler, _next_words(sampler, push), usual) if push else []
        reading = SweepStep(
            dose,
            tuple(HIDDEN if filtered and is_blocked(line) else line for line in lines),
            tuple(word for word in words if not (filtered and is_blocked(word)))[:WORDS],
            perplexity=float(np.exp(-np.concatenate(logprobs).mean())),
            sound=sum(map(is_sound, lines)) / count,
            mood=next(iter(sampler.moods(flat, push)[0])),
            adds=tuple(equivalents(sampler.reader, push, firings)),
        )
        readings.append(reading)
    return Inspection(tokens, firings, tuple(readings))


def _next_words(sampler: Sampler, push: Push) -> LogProbs:
    """After each token of an ordinary passage: [tokens, vocabulary]."""
    tokens = sampler.reader.part(CALIBRATION, first=True)
    return sampler.reader.feed(Context(push), [tokens], len(tokens) - 1)[0]


def _promoted(sampler: Sampler, pushed: LogProbs, usual: LogProbs) -> list[str]:
    """By their part in the divergence, so that a word must become likely and not merely less unlikely."""
    parts = (np.exp(pushed) * np.maximum(pushed - usual - 1, 0)) ** 0.5
    best = np.argsort(-parts.sum(0))[: 6 * WORDS]
    words = (sampler.reader.tokenizer.decode([int(token)]).strip() for token in best if parts[:, token].any())
    return list(dict.fromkeys(word for word in words if word and word.isprintable()))
