"""Lists the wordings in the phrasings.

Run `python -m core.lab.animator.data.list_wordings` after changing those.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random

from core.lab.animator.data.held_out import unseen
from core.lab.animator.data.sentences import sentence
from core.models.animator.wordings import FILE, wordings_of

SENTENCES = 28_000
"""About as many as the shipped recipe trains on."""


def training_sentences(seed: str) -> Iterator[str]:
    chance = Random(seed)
    while True:
        if unseen().allows(text := sentence(chance).text):
            yield text


def main() -> None:
    sentences = islice(training_sentences("wordings"), SENTENCES)
    following = defaultdict(list)
    for first, second in sorted({pair for each in sentences for pair in wordings_of(each)}):
        following[first].append(second)
    FILE.write_text("".join(f"{first} {' '.join(rest)}\n" for first, rest in following.items()), "utf-8")


if __name__ == "__main__":
    main()
