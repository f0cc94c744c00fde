"""Lists the wordings in the phrasings.

Run `python -m core.lab.animator.data.list_wordings` after changing those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from core.lab.animator.data.generate import deed_examples
from core.lab.animator.data.held_out import unseen
from core.lab.animator.data.sentences import sentence
from core.models.animator.wordings import DEED_WORDINGS, MOVEMENT_WORDINGS, wordings_of

SENTENCES, DEED_SENTENCES = 28_000, 4_000
"""About as many as the shipped recipe trains on."""


def training_sentences(seed: str) -> Iterator[str]:
    chance = Random(seed)
    while True:
        if unseen().allows(text := sentence(chance).text):
            yield text


def main() -> None:
    _write(MOVEMENT_WORDINGS, islice(training_sentences("wordings"), SENTENCES))
    _write(DEED_WORDINGS, (each.text for each in islice(deed_examples(Random("wordings")), DEED_SENTENCES)))


def _write(file: Path, sentences: Iterable[str]) -> None:
    following = defaultdict(list)
    for first, second in sorted({pair for each in sentences for pair in wordings_of(each)}):
        following[first].append(second)
    file.write_text("".join(f"{first} {' '.join(rest)}\n" for first, rest in following.items()), "utf-8")


if __name__ == "__main__":
    main()
