"""Tries the best-ranked neurons, chooses one or a blend and its dose, and tests that against controls."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from core.base.progress import Progress
from core.lab.neurons.likeness import Ear, Heard
from core.lab.neurons.permutation_test import ALPHA, LEAST_FLUENT, beats
from core.lab.neurons.ranking import Shortlist
from core.lab.neurons.sampling import Sampler
from core.lab.neurons.search import Search, moments
from core.models.personas.persona import Persona
from core.models.personas.push import NO_PUSH, Neuron, Push
from core.models.speaker.moods import FLAT_LINES
from core.models.speaker.word_filter import is_blocked
from core.models.weights.profiles import WITH_MINDS

LINES, TEST_LINES = 8, 10
FIRST_DOSE, DOSE_RATIO, DOSE_STEPS = 0.42, 1.2, 8
FIRST_DOSE_OF_MINDS = 0.9
"""There the push covers only the new line, and so takes a larger dose."""
SINGLES = 2
"""How many neurons are tried alone; one more if no blend is."""
FAINT = 0.2
"""An effect under this may be chance, so its failing to grow does not end a sweep."""
FLUENT_SHARE = 0.75
SINGLE_SHARE = 0.7
"""One neuron is preferred if it has this much of the blend's effect, and the mood too."""
MOOD_SHOWN = 0.4
MOOD_FLOOR, MOOD_AMPLE = 0.5, 0.5
"""One neuron seldom has both the words and the mood in full. An ample mood doubles its worth."""
MOOD_LINES = FLAT_LINES[-2:]
RANDOM_DIRECTIONS = 2
LINES_KEPT = 3


@dataclass(frozen=True)
class Candidate:
    neuron: Neuron
    score: float
    mood: float

    def to_json(self) -> dict[str, Any]:
        return {"neuron": str(self.neuron), "score": round(self.score, 2), "mood": round(self.mood, 2)}


@dataclass(frozen=True)
class Trial:
    neurons: tuple[Neuron, ...]
    dose: float
    heard: Sequence[Heard]
    effect: float
    """The mean gain in likeness over no push, with none for a line that is not fluent or is said twice."""
    mood: float
    """The probability of the wanted one on flat lines; 1 if none is wanted."""

    @property
    def fluent(self) -> float:
        return fmean(each.is_fluent for each in self.heard)

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Higher is better."""
        return self.fluent >= FLUENT_SHARE, self.mood >= MOOD_SHOWN, self.effect

    def to_json(self) -> dict[str, Any]:
        figures = {"dose": self.dose, "effect": self.effect, "fluent": self.fluent, "mood": self.mood}
        alone = {"neuron": str(self.neurons[0])} if len(self.neurons) == 1 else {}
        return {
            "neurons": len(self.neurons),
            **alone,
            **{name: round(each, 2) for name, each in figures.items()},
        }


class Finder:
    """For one search."""

    def __init__(self, sampler: Sampler, search: Search) -> None:
        self._sampler, self._search, self._trials = sampler, search, list[Trial]()
        *self._moments, self._unseen = moments("finder")
        self._first_dose = FIRST_DOSE_OF_MINDS if sampler.reader.model in WITH_MINDS else FIRST_DOSE

    def find(self, shortlist: Shortlist) -> Generator[Progress, None, Persona]:
        yield self._progress("listening to the model with no push")
        usual = self._lines(NO_PUSH)
        self._ear = Ear(self._sampler, self._search.lines, usual)
        self._usual = fmean(each.likeness for each in self._ear.hear(usual))
        self._candidates = yield from self._screened(shortlist)
        singles = []
        for each in self._candidates[: SINGLES + self._search.single]:
            singles.append((yield from self._try((each.neuron,))))
        single = max(singles, key=self._rank)
        if self._search.single:
            best = yield from self._sweep(single)
        else:
            best = yield from self._sweep((yield from self._try(shortlist.blend)))
            if _rivals(single, best, SINGLE_SHARE**2):
                single = yield from self._sweep(single)
                best = single if _rivals(single, best) else best
        yield self._progress("testing it against no push and random directions")
        return self._tested(best)

    def _screened(self, shortlist: Shortlist) -> Generator[Progress, None, list[Candidate]]:
        """The best first. A slope says little about the mood at a real dose, and measuring it is cheap."""
        found = []
        for neuron, score in shortlist.candidates.items():
            yield self._progress(f"screening {neuron}")
            push = Persona("", (neuron,), self._first_dose).push()
            found.append(Candidate(neuron, score, self._mood_share(push, MOOD_LINES[:1])))
        return sorted(found, key=lambda each: -_worth(each.score, each.mood))

    def _mood_share(self, push: Push, lines: Sequence[str]) -> float:
        mood = self._search.mood
        return fmean(each[mood] for each in self._sampler.moods(lines, push)) if mood else 1.0

    def _sweep(self, first: Trial) -> Generator[Progress, None, Trial]:
        """Up while the lines stay fluent and the effect grows; otherwise down until they are fluent."""
        is_fluent, trials = first.fluent >= FLUENT_SHARE, [first]
        for _ in range(DOSE_STEPS):
            last = trials[-1]
            trial = yield from self._try(last.neurons, last.dose * DOSE_RATIO ** (1 if is_fluent else -1))
            trials.append(trial)
            has_peaked = self._rank(trial) <= self._rank(last) and last.effect >= FAINT
            if (trial.fluent >= FLUENT_SHARE) != is_fluent or (is_fluent and has_peaked):
                break
        return max(trials, key=self._rank)

    def _rank(self, trial: Trial) -> tuple[float, ...]:
        return (trial.rank[0], _worth(trial.effect, trial.mood)) if self._search.single else trial.rank

    def _try(self, neurons: tuple[Neuron, ...], dose: float = 0) -> Generator[Progress, None, Trial]:
        persona = Persona("", neurons, round(dose or self._first_dose, 2))
        yield self._progress(f"trying {'a ' * (len(neurons) > 1)}{persona.made_of} at {persona.dose:g}")
        heard = self._ear.hear(self._lines(persona.push()))
        gains = {each.line: (each.likeness - self._usual) * each.is_fluent for each in heard}
        share = self._mood_share(persona.push(), MOOD_LINES)
        self._trials.append(Trial(neurons, persona.dose, heard, sum(gains.values()) / len(heard), share))
        return self._trials[-1]

    def _lines(self, push: Push) -> list[str]:
        each = LINES // len(self._moments)
        return [
            line
            for at, moment in enumerate(self._moments)
            for line in self._sampler.lines(moment, push, each, at)
        ]

    def _tested(self, best: Trial) -> Persona:
        """On a situation that had no part in the choice."""
        search, steering = self._search, self._sampler.reader.steering
        persona = Persona(search.name, best.neurons, best.dose, about=search.about, mood=search.mood)
        pushed, none = (self._test(push, TEST_LINES) for push in (persona.push(), NO_PUSH))
        random = [
            each
            for seed in range(1, RANDOM_DIRECTIONS + 1)
            for each in self._test(replace(persona, random=seed).push(), TEST_LINES // RANDOM_DIRECTIONS)
        ]
        groups = {"pushed": pushed, "none": none, "random": random}
        likeness = {name: [each.likeness for each in some] for name, some in groups.items()}
        p = max(beats(likeness["pushed"], likeness[name]) for name in ("none", "random"))
        fluent = [each for each in (*pushed, *best.heard) if each.is_fluent and not is_blocked(each.line)]
        figures: dict[str, Any] = {
            "likeness": {name: round(fmean(each), 2) for name, each in likeness.items()},
            "p": round(p, 4),
            "fluent": round(fmean(each.is_fluent for each in pushed), 2),
            "mood": Counter(
                next(iter(each)) for each in self._sampler.moods(MOOD_LINES, persona.push())
            ).most_common(1)[0][0],
            "lines": list(dict.fromkeys(each.line for each in fluent))[:LINES_KEPT],
            "candidates": [each.to_json() for each in self._candidates],
            "trials": [each.to_json() for each in self._trials],
        }
        breaks_above = any(
            each.neurons == best.neurons
            and best.dose < each.dose < best.dose * DOSE_RATIO**1.5
            and each.fluent < FLUENT_SHARE
            for each in self._trials
        )
        weak = p >= ALPHA or figures["fluent"] < LEAST_FLUENT
        return replace(
            persona,
            recommended=(
                round(best.dose / DOSE_RATIO**2, 2),
                best.dose if breaks_above else round(best.dose * DOSE_RATIO, 2),
            ),
            hashes=steering.hashes(best.neurons),
            weak=weak,
            evidence=_evidence(figures, weak),
            figures={"finder": figures},
        )

    def _test(self, push: Push, count: int) -> list[Heard]:
        return self._ear.hear(self._sampler.lines(self._unseen, push, count))

    def _progress(self, text: str) -> Progress:
        """How many trials there will be is not known, so the end is neared and never met."""
        name = self._search.name
        return Progress(f"find {name}", f"{name}: {text}", 1 - 0.6 * 0.75 ** len(self._trials))


def _worth(words: float, mood: float) -> float:
    return words * (MOOD_FLOOR + min(mood, MOOD_AMPLE))


def _rivals(single: Trial, blend: Trial, share: float = SINGLE_SHARE) -> bool:
    return single.rank >= (*blend.rank[:2], share * blend.effect) and single.effect >= share * blend.effect


def _evidence(figures: dict[str, Any], weak: bool) -> str:
    pushed, none, random = figures["likeness"].values()
    return (
        f"{'Nothing fluent beat the controls. ' * weak}In a new situation its likeness to the examples "
        f"was {pushed:+.2f}, against {none:+.2f} with no push and {random:+.2f} with random directions, and "
        f"{figures['fluent']:.0%} were fluent. On flat lines its mood is {figures['mood']}."
    )
