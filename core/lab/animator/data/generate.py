"""Generates the animator's training data in seeded batches."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from core.lab.animator.data.deeds import deed_sentence
from core.lab.animator.data.example import Example
from core.lab.animator.data.held_out import unseen
from core.lab.animator.data.sentences import sentence
from core.lab.animator.data.staged import staged_examples
from core.lab.animator.evaluate.scoring import score_sketch

TYPO_SHARE = 0.06


class Mix(NamedTuple):
    """The shares of staged English and of loose English about deeds. The rest is about a lone body."""

    staged: float
    deeds: float = 0.0


def generate(seed: str, count: int, mix: Mix) -> list[dict[str, Any]]:
    """Examples as JSON. Those of a lone body pass the checker and the judge."""
    chance, (staged, deeds) = Random(seed), (round(count * share) for share in mix)
    scenes = (each for each in staged_examples(chance) if unseen().allows(each.text))
    examples = [*islice(scenes, staged), *islice(deed_examples(chance), deeds)]
    examples += islice(loose_examples(chance), count - len(examples))
    return [each.to_json() for each in examples]


def deed_examples(chance: Random) -> Iterator[Example]:
    while True:
        if unseen().allows((example := deed_sentence(chance)).text):
            yield example


def loose_examples(chance: Random) -> Iterator[Example]:
    while True:
        example = sentence(chance)
        if unseen().allows(example.text):
            score = score_sketch(example.sketch, example.asks)
            text = _mistyped(example.text, chance) if chance.random() < TYPO_SHARE else example.text
            if score.passes and score.does_it and unseen().allows(text):
                yield Example(text, example.sketch, example.asks)


def _mistyped(text: str, chance: Random) -> str:
    """With one letter inside a long word lost, doubled, or swapped with the next."""
    places = [at for at in range(2, len(text) - 3) if text[at - 2 : at + 4].isalpha()]
    if not places:
        return text
    at = chance.choice(places)
    one, other = text[at], text[at + 1]
    return text[:at] + chance.choice((other, one + one + other, other + one)) + text[at + 2 :]
