"""Loads the fixed evaluation prompts, and filters their wording out of the training data."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from core.lab.animator.data.patterns import phrasings
from core.lab.judge.asks import Prompt, read_prompts

SETS = {
    "test": ("familiar", "new"),
    "tuning": ("tuning",),
    "business": ("business",),
    "business-tuning": ("business_tuning",),
}
"""Each set's files in `prompts/`."""
_IGNORED = re.compile(r"an?|the|his|her|hers|their|your|its|him|them|you|s?he|they|is|\w+sel(f|ves)")


@cache
def fixed_prompts(name: str) -> tuple[Prompt, ...]:
    folder = Path(__file__).with_name("prompts")
    return tuple(prompt for file in SETS[name] for prompt in read_prompts(folder / f"{file}.jsonl"))


class HeldOut:
    """Wordings are compared without their case, tense, articles and pronouns."""

    def __init__(self, prompts: Iterable[Prompt]) -> None:
        prompts = list(prompts)
        self._sentences = {_bare(each.text) for each in prompts}
        self._clauses = {_bare(clause) for each in prompts for clause in each.held_out}

    def allows(self, text: str) -> bool:
        bare = _bare(text)
        return bare not in self._sentences and not any(clause in bare for clause in self._clauses)


@cache
def unseen() -> HeldOut:
    return HeldOut(prompt for name in SETS for prompt in fixed_prompts(name))


def _bare(text: str) -> str:
    words = re.findall(r"\w+", text.lower())
    return f" {' '.join(_stem(each) for each in words if not _IGNORED.fullmatch(each))} "


@cache
def _stem(word: str) -> str:
    word = next((verb for verb, past in phrasings()["past"].items() if past == word), word)
    stem = re.sub(r"(?<=\w\w)(ing|ed|(?<!s)s)$", "", word)
    return re.sub(r"([a-z])\1$", r"\1", re.sub(r"(ie?|y|e)$", "", stem))
