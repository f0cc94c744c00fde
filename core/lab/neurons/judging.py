"""Evaluates a persona on held-out situations, with a second model and with simple counts."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any

from core.lab.neurons.permutation_test import ALPHA, LEAST_FLUENT, beats
from core.lab.neurons.sampling import Sampler
from core.lab.neurons.search import flat_lines, moments, shipped_personas
from core.models.personas.persona import Persona
from core.models.personas.push import NO_PUSH, Push
from core.models.speaker.line_rules import words
from core.models.speaker.word_filter import is_blocked

LINES = 4
"""In each situation."""
RANDOM_SEEDS = (11, 12, 13)
"""The situations take these random directions in turn. The finder's are others."""
LINES_KEPT = 4

Holds = Callable[[str, Sequence[str]], Sequence[float]]
COUNTS: Mapping[str, tuple[str, int, Callable[[str], float]]] = {
    "few words": ("words a line", -1, lambda line: len(words(line))),
    "long words": ("letters a word", 1, lambda line: fmean(map(len, words(line) or [""]))),
    "exclamations": ("exclamations", 1, lambda line: line.endswith("!")),
}
"""Each one's name, which way it should go, and its value for a line."""


class Jury:
    def __init__(self, sampler: Sampler, holds: Holds) -> None:
        self._sampler, self._holds, self._moments = sampler, holds, moments("judge")

    def judged(self, persona: Persona, claim: str | None = None) -> Persona:
        """With the verdict as its evidence. It is weak unless it beats both controls on every measure."""
        known = shipped_personas().get(persona.name, {"claim": f"The speaker is {persona.name}."})
        claim = claim or known.get("claim")
        controls = [replace(persona, random=seed).push() for seed in RANDOM_SEEDS]
        lines = {
            "pushed": self._lines([persona.push()]),
            "none": self._usual,
            "random": self._lines(controls),
        }
        measures = {}
        if claim:
            measures["classifier"] = self._measure(
                {name: self._holds(claim, some) for name, some in lines.items()}
            )
        if "count" in known:
            title, sign, count = COUNTS[known["count"]]
            measures[title] = self._measure(
                {name: list(map(count, some)) for name, some in lines.items()}, sign
            )
        moods = {
            "pushed": self._moods([persona.push()]),
            "none": self._usual_moods,
            "random": self._moods(controls),
        }
        mood = persona.mood or moods["pushed"].most_common(1)[0][0]
        figures = {
            **({"claim": claim} if claim else {}),
            "measures": measures,
            "mood": {"name": mood, **{name: each[mood] for name, each in moods.items()}},
            "lines": [line for line in lines["pushed"][::LINES] if not is_blocked(line)][:LINES_KEPT],
        }
        weak = any(each["p"] >= ALPHA for each in measures.values())
        is_garbled = persona.figures.get("finder", {}).get("fluent", 1) < LEAST_FLUENT
        return replace(
            persona,
            weak=weak or is_garbled,
            evidence=_evidence(figures, weak) + " Its lines are not fluent." * is_garbled,
            figures={**persona.figures, "judge": figures},
        )

    def _measure(self, values: Mapping[str, Sequence[float]], sign: int = 1) -> dict[str, float]:
        pushed, *controls = ([sign * value for value in each] for each in values.values())
        p = max(beats(pushed, each, len(self._moments)) for each in controls)
        return {**{name: round(fmean(each), 2) for name, each in values.items()}, "p": round(p, 4)}

    def _lines(self, pushes: Sequence[Push]) -> list[str]:
        """Situation by situation."""
        return [
            line
            for at, moment in enumerate(self._moments)
            for line in self._sampler.lines(moment, pushes[at * len(pushes) // len(self._moments)], LINES, at)
        ]

    def _moods(self, pushes: Sequence[Push]) -> Counter[str]:
        flat = enumerate(flat_lines())
        return Counter(
            next(iter(self._sampler.moods([line], pushes[at % len(pushes)])[0])) for at, line in flat
        )

    @cached_property
    def _usual(self) -> list[str]:
        return self._lines([NO_PUSH])

    @cached_property
    def _usual_moods(self) -> Counter[str]:
        return self._moods([NO_PUSH])


def _evidence(figures: Mapping[str, Any], weak: bool) -> str:
    scores = "; ".join(
        f"{name} {each['pushed']:.2f} (no push {each['none']:.2f}, random {each['random']:.2f})"
        for name, each in figures["measures"].items()
    )
    mood = figures["mood"]
    return (
        f"{'Does not beat' if weak else 'Beats'} both controls in new situations: {scores}. "
        f"{mood['name'].capitalize()} on {mood['pushed']} of {len(flat_lines())} flat lines."
    )
