"""Extracts and stems the action words of a text, for searching the motion library."""

import re

_FILLER = """a an the and or then but to of in on at by for with from into as is are be do does doing did make
makes making perform performs performing start starts begin begins go goes some it its his her their him them
he she they person man woman someone bit little very while again slowly quickly happily"""
_IRREGULAR = {"ran": "run", "sat": "sit", "fell": "fall", "threw": "throw", "leapt": "leap", "swam": "swim"}
_IRREGULAR |= {"knelt": "kneel", "spun": "spin", "lying": "lie", "fought": "fight", "rode": "ride"}


def _stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    word = re.sub(r"(?<=..)i(es|ed)$", "y", word)
    if (bare := re.sub(r"(ing|ed|(?<!s)s)$", "", word)) != word and re.search("[aeiouy].|.[aeiouy]", bare):
        word = bare
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)e$", "", word))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.lower())


def stems(text: str) -> list[str]:
    """The same for "dance", "dances" and "dancing"."""
    return [_stem(word) for word in _words(text)]


def action_words(text: str) -> list[str]:
    """Those that say what is done, in their order."""
    filler = _FILLER.split()
    return [word for word in _words(text) if word not in filler and not word.isdigit()]


def action_stems(text: str) -> list[str]:
    return [_stem(word) for word in action_words(text)]
