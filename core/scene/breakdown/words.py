"""The classes of words in `words.toml`, and the forms that a verb takes."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from core.program.english.words import LEXICON
from core.scene.breakdown.acts import table

WORDS = table("words")
_IRREGULAR = {**LEXICON["irregular"], **WORDS["irregular"]}


def _by_word(name: str) -> Mapping[str, str]:
    return {word: key for key, words in WORDS[name].items() for word in words.split()}


PARTS, GARMENT_PARTS = _by_word("parts"), _by_word("garments")
"""What an act calls the part of the body, or of the clothes, that each word names."""
CLASSES, LISTS = (
    {key: frozenset(each.split()) for key, each in WORDS[name].items()} for name in ("nouns", "lists")
)


def verbs_in(listed: str) -> Iterator[str]:
    """Of such as "{walk}|get"."""
    for each in listed.replace("|", " ").split():
        yield from verbs_in(WORDS["verbs"][each[1:-1]]) if each[0] == "{" else [each]


@lru_cache(maxsize=20_000)
def base_forms(word: str) -> tuple[str, ...]:
    """Every verb of which this could be a form."""
    forms = [
        word,
        _IRREGULAR.get(word, word),
        *(base_forms(word.partition("-")[2]) if word.partition("-")[2][3:] else ()),
    ]
    for ending, base in (("s", ""), ("es", ""), ("ies", "y"), ("ied", "y")):
        forms += [word.removesuffix(ending) + base] * word.endswith(ending)
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            forms += (f"{stem}e", stem, stem[:-1] if stem[-1] == stem[-2] else stem)
    return tuple(dict.fromkeys(forms))
