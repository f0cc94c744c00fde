"""Finds people's names by their capital letter, so that "Lena points" holds no misspelt "lean"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from core.program.english.clause import Word
from core.program.english.words import LEXICON, VERBS, is_known

TITLES: tuple[str, ...] = tuple(LEXICON["titles"].split())
"""A full stop after one of these ends neither a sentence nor a name."""

_ALSO_NAMES = frozenset(LEXICON["also_names"].split())
_TITLE = re.compile(rf"\b((?i:{'|'.join(TITLES)}))\.(?= [A-Z])")
_AGE = r"(?:(?i:early|mid|late)[- ])?\d\d?(?:['’]?[sS])?"
_INTRODUCTION = re.compile(rf"\b([A-Z][^\W\d_]+)(?: ?\({_AGE}(?:[,;][^()]*)?\)|, {_AGE},)")
_BEFORE_A_CLAUSE = re.compile(r"[.;:!?,&]|and|but|so|then|while|as|when")
_BEFORE_A_VERB = re.compile(r"only|just|still|now|then|also|even|never|almost|no|longer|\w{3,}ly")
_AUXILIARY = re.compile(r"is|was|has|had|can|cannot|could|will|would|\w+n['’]t")


def without_introductions(text: str) -> str:
    """Blanks out a title's full stop, and the age in "WALT (70s)". Every other word keeps its place."""
    text = _TITLE.sub(r"\1 ", text)
    return _INTRODUCTION.sub(lambda at: at[1].ljust(len(at[0])) if _may_be_a_name(at[1]) else at[0], text)


def with_names(words: Sequence[Word], source: str, denials: Collection[int], is_alone: bool) -> list[Word]:
    """The words, with no name taken for another word. `denials` are the indexes at which denials start.

    A lone figure is the first subject that is named, and becomes "i". Any other name stays unread.
    """
    named, figure = list(words), ""
    has_capital = [source[slice(*word.span)][:1].isupper() for word in words]
    # Without its capital, "lena" is still no misspelt verb if a verb follows it.
    is_name = [
        index not in denials
        and _may_be_a_name(word.typed)
        and (has_capital[index] or (word.base in VERBS and not is_known(word.typed)))
        for index, word in enumerate(words)
    ]
    for index, word in enumerate(words):
        if not is_name[index]:
            continue
        end = next((n for n in range(index, len(words)) if not is_name[n]), len(words))
        start = next((n + 1 for n in range(index, -1, -1) if not is_name[n]), 0)
        opens = _opens_a_clause(words[:start])
        if opens and _is_a_predicate(_past_an_aside(words[end - 1], words[end:])):
            figure = figure or words[start].typed
            is_figure = is_alone and words[start].typed == figure
            named[index] = replace(word, base="i" if is_figure else word.typed, is_other=not is_figure)
        elif not opens and has_capital[index] and not source.isupper():
            named[index] = replace(word, base=word.typed, is_other=True)
        elif has_capital[index] and _is_one_of_several(words[end:], is_name[end:]):
            named[index] = replace(word, base=word.typed)
    return named


def _may_be_a_name(typed: str) -> bool:
    word = re.sub(r"^[od]['’]", "", typed.casefold())
    is_adverb = len(word) > 5 and word.endswith("ly")
    return word in _ALSO_NAMES or (word.isalpha() and not is_known(word) and not is_adverb)


def _opens_a_clause(before: Sequence[Word]) -> bool:
    last = next((word for word in reversed(before) if not _BEFORE_A_VERB.fullmatch(word.typed)), None)
    return last is None or before[-1].base == "then" or bool(_BEFORE_A_CLAUSE.fullmatch(last.base))


def _past_an_aside(name: Word, words: Sequence[Word]) -> Sequence[Word]:
    """The words after "Walt, a welder,". "Relieved, she sits, waves" and "Wavs, nods, bows" have no aside."""
    commas = [index for index, word in enumerate(words) if word.base in ",.;:!?"][:2]
    is_set_off = len(commas) == 2 and commas[0] == 0 and words[0].base == words[commas[1]].base == ","
    if not is_set_off or name.typed.endswith(("ed", "ing")):
        return words
    has_a_verb = any(_is_a_predicate([word]) and word.base in VERBS for word in words[1 : commas[1]])
    return words if has_a_verb else words[commas[1] + 1 :]


def _is_one_of_several(words: Sequence[Word], is_name: Sequence[bool]) -> bool:
    """Whether the words after a name go on as in "Lena | and Sam wave" or "Sam and Lena | wave"."""
    is_joined = len(words) > 1 and words[0].base in ("and", "&") and (is_name[1] or words[1].base[0] == "@")
    return is_joined or any(word.typed in VERBS for word in words[:1])


def _is_a_predicate(words: Sequence[Word]) -> bool:
    """Whether the words open with a verb that has a tense: "only nods", "knelt", "won't sit"."""
    verb = next((word for word in words if not _BEFORE_A_VERB.fullmatch(word.typed)), Word("", ""))
    if verb.base in VERBS or verb.base == "back":
        return verb.typed.endswith("s") or (verb.typed != verb.base and not verb.typed.endswith("ing"))
    is_unknown_verb = re.fullmatch(r"\w{2,}[^su]s", verb.typed) and not is_known(verb.typed)
    return bool(is_unknown_verb or _AUXILIARY.fullmatch(verb.typed))
