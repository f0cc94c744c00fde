"""The sentences in which the language model restates a direction: their grammar, and how they are read back.

    Nora takes the letter out of the drawer; reads the letter; meanwhile Dennis stumbles ~

A deed with no name is by the last one's doer. `~` says that it is a loose stand-in.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.mentions import DETERMINERS, PREPOSITIONS, thing_called
from core.scene.breakdown.planner_words import is_a_face
from core.scene.breakdown.sheet import Deed, Reading
from core.scene.breakdown.words import PARTS

NO_MOVEMENT = "-"
CANNOT, CARRIES_IN = "cannot", "carries_in"
"""These two stand where an act's name does."""
MOST_DEEDS = 5
_WORD = "[a-zß-ÿ][a-zß-ÿ-]{0,19}"
_PART = "|".join(sorted({*PARTS, *PARTS.values()} - {"own_back"}))


@dataclass(frozen=True)
class Stated:
    """One deed, in the answer's own words."""

    who: str
    words: str
    act: str
    blanks: Mapping[str, str]
    """Its `thing`, `place`, `who` and `part`."""
    is_a_position: bool = False
    meanwhile: bool = False
    is_loose: bool = False


def pattern_for(names: Sequence[str], page: str | None = None) -> str:
    """A regular expression for every answer about these people, with its opening space and its newline.

    A thing's name has a second word only if the `page` has that noun, or else "the key to" would be one.
    """
    who, second = _either(names), _WORD if page is None else _either(_second_words(page))
    deeds = "|".join(_filled(wording, names, second) for wording in _wordings())
    deed = f"(?:{deeds})(?: slowly| quickly)?(?: ~)?"
    more = f"(?:; (?:meanwhile )?(?:{who} )?{deed}){{0,{MOST_DEEDS - 1}}}"
    return f" (?:{NO_MOVEMENT}|(?:meanwhile )?{who} {deed}{more})\n"


def stated_in(answer: str, names: Sequence[str]) -> list[Stated]:
    """Empty for `NO_MOVEMENT`. A deed that does not follow the grammar is passed over."""
    found: list[Stated] = []
    for each in answer.split("; "):
        parts = re.fullmatch(rf"(meanwhile )?(?:({_either(names)}) )?((.+?)(?: slowly| quickly)?)( ~)?", each)
        if not parts or not (who := parts[2] or (found and found[-1].who)):
            continue
        for wording, pattern in _patterns(tuple(names)):
            if fit := pattern.fullmatch(parts[4]):
                blanks = {name: words for name, words in fit.groupdict().items() if words}
                is_a_position = wording.startswith("is ")
                act, meanwhile, is_loose = _wordings()[wording], bool(parts[1]), bool(parts[5])
                found.append(Stated(who, parts[3], act, blanks, is_a_position, meanwhile, is_loose))
                break
    return found


def movements(reading: Reading) -> list[Deed]:
    """The deeds that an answer is about. A face that the rules take from an adjective is not among them."""
    seen = (each for each in reading.deeds if each.who and each.role in ("acted", "position"))
    return [each for each in seen if not is_a_face(each)]


def as_an_answer(reading: Reading) -> str:
    deeds = movements(reading)
    said = (
        "meanwhile " * bool(last and each.meanwhile)
        + (each.told if last and last.who == each.who else str(each))
        for last, each in zip((None, *deeds), deeds, strict=False)
    )
    return "; ".join(said) or NO_MOVEMENT


@cache
def _wordings() -> Mapping[str, str]:
    """The first act that has each. Those with the most words of their own are tried first."""
    acts = {"cannot: {words}": CANNOT, "comes in with {thing}": CARRIES_IN}
    for name, act in ACTS.items():
        for wording in filter(None, (act.says, act.opens)):
            acts.setdefault(wording, name)
    return dict(sorted(acts.items(), key=lambda pair: -len(re.sub(r"\[.*?\]|\{\w+\}", "", pair[0]))))


@lru_cache(maxsize=8)
def _patterns(names: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [(each, re.compile(_filled(each, names, _WORD, is_named=True))) for each in _wordings()]


def _filled(wording: str, names: Sequence[str], second_word: str, is_named: bool = False) -> str:
    who = _either(names)
    thing = f"(?:the|{who}'s) {_WORD}(?: {second_word})?"
    part = {ACTS["step_between"].says: who, ACTS["adjust"].says: _WORD}.get(wording, _PART)
    blanks = {"who": who, "thing": thing, "place": thing, "part": part, "words": r"[^;~\n]{2,60}"}
    groups = {name: f"(?{f'P<{name}>' if is_named else ':'}{each})" for name, each in blanks.items()}
    return wording.replace("[", "(?:").replace("]", ")?").format_map(groups)


def _second_words(page: str) -> list[str]:
    pairs = pairwise(re.findall(r"\w+|\S", page.lower()))
    nouns = (
        last
        for first, last in pairs
        if first.isalpha() and first not in DETERMINERS and _is_a_thing(first, last)
    )
    return list(dict.fromkeys(("door", *nouns)))


def _is_a_thing(first: str, last: str) -> bool:
    return last not in PREPOSITIONS and bool(thing_called(f"{first}_{last}") or thing_called(last, True))


def _either(names: Sequence[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"
