"""Decides whether a partly understood clause would produce an action that the writer never meant.

"Sits on a bench" is still sitting without its bench. "Runs a hand through his hair" is no run at all.
"""

import re

from core.program.english.clause import Clause, Word
from core.program.english.denial import COPULAS
from core.program.english.words import DETERMINERS, FILLER, LEXICON, VERBS

_VAGUE_VERBS = frozenset(LEXICON["vague_verbs"].split())
_HARMLESS = frozenset(LEXICON["harmless"].split())
_NOT_ACTORS = frozenset(LEXICON["not_actors"].split())
_EMPTY_VERBS = ("give", "take")
"""In "gives a nod", the nod is the verb."""
_UNITS = ("meter", "centimeter", "degree", "step")
"""A turn by so many degrees is a real turn."""
_ADVERB = re.compile(r"\w{3,}ly")
_ADJUNCTS = ("of", "like", "as", "with", "despite", "because", "so")
"""What follows one of these says how or why, and leaves the verb's meaning alone."""


def misleads(read: Clause, is_alone: bool) -> bool:
    """`read` is a clause after a reader has taken its words. `is_alone` is for a figure outside a scene."""
    words, unread = read.words, _unread(read)
    taken = [
        index
        for index, word in enumerate(words)
        if word.base not in (*read.text.split(), *DETERMINERS) and not _says_little(word)
    ]
    if words[0].base in VERBS and words[0].typed.endswith("ing") and words[1:] and words[1].base in COPULAS:
        return True  # "Bowing is out" talks about a bow.
    if not unread or not taken:
        return False
    verbs = sorted((n for n in taken if words[n].base in VERBS), key=lambda n: words[n].base in _EMPTY_VERBS)
    verb = (verbs or taken)[0]
    before = [n for n in unread if n < verb and not (is_alone and _names_the_figure(words, n))]
    if before:
        return True
    if verbs and verb and words[verb - 1].base in DETERMINERS:
        # "A smile of relief" is a smile, and "her smile fades" is not.
        return words[0].base in DETERMINERS and verb + 1 in unread
    adjunct = next((n for n in range(verb + 1, len(words)) if _opens_an_adjunct(words, n)), len(words))
    objects = [n for n in unread if verb < n < adjunct]
    is_done_to_someone = verb + 1 in objects and words[verb + 1].base.startswith(("@", "them"))
    is_measured = any(words[n].base in _UNITS for n in taken if n != verb)
    is_vague = (words[verb].base in _VAGUE_VERBS or not verbs) and not is_measured
    return is_done_to_someone or (is_vague and bool(objects))


def _names_the_figure(words: tuple[Word, ...], index: int) -> bool:
    """Whether a word is the subject in "Felix waves" or "the old sailor waves"."""
    if words[index].base in VERBS | _NOT_ACTORS:
        return False
    if words[0].base in DETERMINERS and index == 1:
        return True
    following = [word for word in words[index + 1 :] if word.base in VERBS or not _says_little(word)]
    is_followed_by_a_tense = any(
        word.base in VERBS and word.typed != word.base and not word.typed.endswith("ing")
        for word in following[:1]
    )
    return is_followed_by_a_tense and index <= (3 if words[0].base in DETERMINERS else 1)


def _opens_an_adjunct(words: tuple[Word, ...], index: int) -> bool:
    return words[index].base in _ADJUNCTS and words[index - 1].base != "out"


def _says_little(word: Word) -> bool:
    return word.base in FILLER or word.base in _HARMLESS or bool(_ADVERB.fullmatch(word.typed))


def _unread(read: Clause) -> list[int]:
    """Where the unread words are that could change what is meant. An adjective before a read noun can't."""
    words, left = read.words, set(read.left_over)
    unread = []
    for index, word in enumerate(words):
        following = words[index + 1 : index + 2]
        is_in_noun_phrase = any(each.base in DETERMINERS for each in words[max(index - 2, 0) : index])
        is_adjective = is_in_noun_phrase and any(
            each.base not in left | FILLER | DETERMINERS
            and (each.typed == each.base or each.base not in VERBS)
            for each in following
        )
        if word.base in left and not _says_little(word) and (not is_adjective or word.base in _NOT_ACTORS):
            unread.append(index)
    return unread
