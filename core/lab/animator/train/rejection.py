"""A round of rejection sampling: the animator tries new prompts, and learns from the tries that pass."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

from core.lab.animator.data.example import Example
from core.lab.animator.data.generate import loose_examples
from core.lab.animator.evaluate.candidates import Entrant, samples
from core.lab.animator.evaluate.scoring import score_sketch

HARD_REPEATS = 2
"""A prompt on which some try failed is trained on so many times."""


@dataclass(frozen=True)
class Trial:
    example: Example
    passing: tuple[str, ...]
    tries: int

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Trial":
        return cls(Example.from_json(row["example"]), tuple(row["passing"]), row["tries"])


def try_prompts(entrant: Entrant, seed: str, count: int, tries: int) -> list[dict[str, Any]]:
    """Trials as JSON. The teacher's sketch is only a guess here, which saves time and changes no try."""
    chance, rows = Random(seed), []
    for example in islice(loose_examples(chance), count):
        seeds = [(chance.getrandbits(32),) for _ in range(tries)]
        scores = (
            (each, score_sketch(each, example.asks))
            for each in samples(entrant, example.text, seeds, example.sketch)
        )
        passing = [sketch for sketch, score in scores if score.passes and score.does_it]
        rows.append({"example": example.to_json(), "passing": passing, "tries": tries})
    return rows


def lessons(trials: Sequence[Trial]) -> list[Example]:
    """For each prompt, the passing try that was drawn most often, or the teacher's sketch if none passed."""
    examples = []
    for trial in trials:
        best = Counter(trial.passing).most_common(1)[0][0] if trial.passing else trial.example.sketch
        examples += [replace(trial.example, sketch=best)] * (
            1 if len(trial.passing) == trial.tries else HARD_REPEATS
        )
    return examples
