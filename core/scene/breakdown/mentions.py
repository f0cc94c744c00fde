"""Finds the things that a clause names, and strips it to the words that idioms and frames are written in.

"slides the opened letter across the table" becomes
"slides #0:held:letter:letter across #1:surface:table:table".
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from core.scene.breakdown.acts import table
from core.scene.breakdown.idioms import idiom_words
from core.scene.breakdown.words import CLASSES, LISTS, PARTS
from core.world.things import KINDS

NOUNS = table("nouns")
PLACES, PIECES, ABSTRACT = (
    frozenset(NOUNS[each]["words"].split()) for each in ("places", "parts", "abstract")
)
STORES = LISTS["stores"]
_COUNTS = "two three four five six seven eight nine several few half more other both"
POSSESSIVES = ("his", "her", "their")
DETERMINERS = frozenset(
    (*POSSESSIVES, *f"a an the its another some each every this these those one {_COUNTS}".split())
)
PREPOSITIONS = LISTS["prepositions"]
BODY = frozenset((*PARTS, "gaze", "smile", "grin", "expression", "back")) - {
    *("sleeve", "tear", "pulse", "crown", "chest", "heel", "nail", "bangs")
}
_AFTER_A_NOUN = LISTS["after_a_noun"]
_NOUNS_ALWAYS = BODY - {"back"} | CLASSES["pocket"] | CLASSES["lid"] - {"top"} | CLASSES["lights"]
_ALSO_PRONOUNS = {"her", "half", "one", "another", "some", "both"}
_ONE = re.compile("(?:bigg|small|near|larg|clos)est|second|third|first|same")
"""Adjectives that stand for a thing named before, as in "picks the biggest"."""
_EYEWEAR = {"reading", "dark", "pair", "on", "off", "thick", "wire-rimmed", "horn-rimmed"}
_PRONOUNS = frozenset(("him", "them", "it", "self", "that", "something", "nothing", "everything"))
_PART_OF = LISTS["part_of"]
_FILLER = LISTS["fillers"]
_NO_MANNER = ("nearly", "belly", "family", "lily", "jelly", "trolley", "brolly", "fly", "reply")
MOST_WORDS = 5
"""In a noun phrase."""


@dataclass(frozen=True)
class Mention:
    noun: str
    """As the script has it."""
    name: str
    """What the thing is called in the set."""
    kind: str
    role: str
    whose: str = ""
    """A possessive, or someone's `@` number."""
    is_new: bool = False
    """Whether it has an indefinite article."""

    def token(self, index: int) -> str:
        return f"#{index}:{self.role}:{self.kind}:{self.noun}"


@dataclass(frozen=True)
class Stripped:
    words: tuple[str, ...]
    """A possessive stays only before a part of the body or something worn."""
    mentions: tuple[Mention, ...]
    adverbs: tuple[str, ...]
    nouns: frozenset[str] = frozenset()
    """Those of the words that head a noun phrase, and are no thing."""
    guessed: str = ""
    """A word that was taken for the last of `mentions`, on little evidence."""


@cache
def _things(is_determined: bool) -> Mapping[str, tuple[str, str]]:
    """Each noun's name and kind."""
    tables = (*[NOUNS["ambiguous"]] * is_determined, NOUNS["stand_ins"])
    found = {word: (word, kind) for each in tables for kind, words in each.items() for word in words.split()}
    found |= {word: (word, "") for word in NOUNS["worn"]["words"].split()}
    found |= {
        name.replace(" ", "_"): (name.replace(" ", "_"), kind) for name, kind in NOUNS["compounds"].items()
    }
    return found | {word: (kind, kind) for kind, words in NOUNS["same"].items() for word in words.split()}


@lru_cache(maxsize=20_000)
def thing_called(noun: str, is_determined: bool = False) -> Mention | None:
    """Some words, such as "will", are things only when `is_determined`: after an article or a possessive."""
    for each in (noun, noun.removesuffix("s"), re.sub("(?<=[sxzho])es$", "", noun)):
        if each in _things(is_determined):
            name, kind = _things(is_determined)[each]
            role = KINDS[kind].role if kind else "worn"
            return Mention(noun, name, kind, "door" if kind == "window" else role.replace("flat", "fixed"))
    return None


@lru_cache(maxsize=20_000)
def as_a_prop(mention: Mention) -> Mention:
    """The same, unless it is something worn or hung up that can also be carried."""
    if mention.role == "held":
        return mention
    kinds = NOUNS["worn" if mention.role == "worn" else "portable"]
    nouns = {mention.noun, mention.noun.removesuffix("s"), mention.name}
    kind = next((kind for kind, words in kinds.items() if kind in KINDS and nouns & {*words.split()}), None)
    return replace(mention, name=mention.noun, kind=kind, role="held") if kind else mention


def is_adverb(word: str) -> bool:
    return word in _FILLER or (word.endswith("ly") and word not in _NO_MANNER and not thing_called(word))


def is_owner(word: str) -> bool:
    return word in POSSESSIVES or bool(re.fullmatch(r"@\d+'s", word))


def stripped(words: Sequence[str], has_verb: bool = True) -> Stripped:
    """With `has_verb`, the first word is left as it is."""
    return _stripped(tuple(words), has_verb)


@lru_cache(maxsize=256)
def _stripped(words: tuple[str, ...], has_verb: bool) -> Stripped:
    text = re.sub(r"\b(?:him|her|them)sel(?:f|ves)\b", "self", " ".join(words))
    text = re.sub(r"(?<=\w )face[- ](?:down|up)\b", "", re.sub("each other|one another", "them", text))
    plain = _compounded([each for each in text.split() if not is_adverb(each)], has_verb)
    out, mentions, nouns, at = plain[:has_verb], list[Mention](), set[str](), int(has_verb)
    while at < len(plain):
        at, end, head = _whole(plain, at)
        if head in ("step", "steps", "feet") and plain[at] in ("a", "one", *_COUNTS.split()):
            head = "paces"
        if head == "one":
            out, at = [*out, head], end
            continue
        if not head:
            out += [] if plain[at] in DETERMINERS - _ALSO_PRONOUNS else [plain[at]]
            at += 1
            continue
        whose = next((each for each in plain[at:end] if is_owner(each)), "")
        is_a_part = head in BODY or (head in PARTS and bool(whose) and not is_worn(head))
        # With no owner, "the cap" is a bottle's, and "two glasses" are to drink from.
        is_a_part |= (
            head in ("cap", "button", "buttons") and plain[at] != "a" and not (whose and head == "cap")
        )
        is_a_part |= head in CLASSES["floor"] and head not in ("mat", "rug", "tile")
        is_a_plural = head == "glasses" and not whose and not _EYEWEAR & {*plain[max(at - 2, 0) : end + 1]}
        thing = None if is_a_part else thing_called("glass" if is_a_plural else head, plain[at] != head)
        if thing is None and (is_a_part or not _may_be_a_thing(head)):
            out += [*[_marked(whose)] * bool(whose), "own_back" if head == "back" else head]
            nouns.add(out[-1])
        else:
            thing = thing or Mention(head, head, "", "unknown")
            is_new = plain[at] in ("a", "an", "another")
            mentions.append(Mention(head, thing.name, thing.kind, thing.role, whose, is_new))
            out += [*[_marked(whose)] * bool(whose and thing.role == "worn"), thing.token(len(mentions) - 1)]
            # What is in it is no second thing: "a glass of wine".
            if plain[end : end + 1] == ["of"]:
                end = max(_phrase(plain, end + 1)[0], end + 2)
        at = end
    adverbs = tuple(each for each in words if each.endswith("ly"))
    return Stripped(tuple(out), tuple(mentions), adverbs, frozenset(nouns))


def _compounded(words: list[str], has_verb: bool) -> list[str]:
    """With one word for such as "ironing board"."""
    for at in reversed(range(has_verb, len(words) - 1)):
        for end in (at + 3, at + 2):
            if {name := " ".join(words[at:end]), name.removesuffix("s")} & NOUNS["compounds"].keys():
                words[at:end] = [name.replace(" ", "_")]
                break
    return words


def is_worn(noun: str) -> bool:
    return (thing := thing_called(noun)) is not None and thing.role == "worn"


def _may_be_a_thing(noun: str) -> bool:
    others = (idiom_words(), ABSTRACT, PLACES, PIECES, _PART_OF, *CLASSES.values())
    return not any(each in words for each in (noun, noun.removesuffix("s")) for words in others)


def _whole(words: Sequence[str], start: int) -> tuple[int, int, str]:
    """The start, end and head of a noun phrase, which for "the edge of the bed" is the bed."""
    end, head = _phrase(words, start)
    while head and words[end : end + 1] == ["of"] and (whole := _phrase(words, end + 1))[1]:
        is_a_piece = head.removesuffix("s") in _PART_OF or not (thing_called(head) or head in idiom_words())
        if not is_a_piece or not (
            thing_called(whole[1], True) or whole[1] in BODY or _may_be_a_thing(whole[1])
        ):
            break
        start, (end, head) = end + 1, whole
    return start, end, head


def _marked(owner: str) -> str:
    """So that the "her" of "her hand" is not taken for the person."""
    return owner.removesuffix("'s") + "'s"


def _phrase(words: Sequence[str], start: int) -> tuple[int, str]:
    """The end and the head of the noun phrase that begins here. It has no head if there is none."""
    at = start
    while at < len(words) and (words[at] in DETERMINERS or is_owner(words[at]) or _is_an_owner(words, at)):
        at += 1
    if words[at - 1 : at] == ["her"] and at > start and _is_an_object(words, at):
        return start + 1, ""
    is_bare, first = at == start, at
    while at < min(len(words), first + MOST_WORDS) and not _ends_a_phrase(words[at]):
        at += 1
    inside = list(words[first:at])
    if "one" in inside[1:] or "ones" in inside or (not is_bare and _ONE.fullmatch("".join(inside))):
        return (
            (first + len(inside), "one")
            if not any(map(thing_called, inside[:1])) or is_bare
            else (first + 1, inside[0])
        )
    while len(inside) > 1 and inside[-1] in _AFTER_A_NOUN:
        inside.pop()
    # In "the cord wrapped round it", the phrase ends before the participle.
    while len(inside) > 1 and re.search("(?:ed|ing)$", inside[-1]) and not thing_called(inside[-1], True):
        inside.pop()
    if not inside:
        return start + 1, ""
    last = inside[-1].removesuffix("'s")
    known = [n for n, each in enumerate(inside) if thing_called(each) or each in BODY - {"back"}]
    is_a_noun = thing_called(last, not is_bare or len(inside) > 1) or (
        (not is_bare or len(inside) > 1) and last in _NOUNS_ALWAYS
    )
    is_a_noun = is_a_noun or (not is_bare and (last in ABSTRACT or last in PLACES))
    if known and not is_a_noun and (not is_bare or thing_called(inside[known[-1]])):
        # A "bar area" is near enough a bar.
        is_a_compound = not is_bare and known[-1] == len(inside) - 2 and not last.endswith("s")
        return first + known[-1] + 1 + is_a_compound, inside[known[-1]]
    is_a_plural = len(last) > 4 and last.endswith("s") and not last.endswith("ss") and _may_be_a_thing(last)
    if is_bare and not (is_a_noun or is_a_plural):
        return start + 1, ""
    return first + len(inside), last


def _is_an_owner(words: Sequence[str], at: int) -> bool:
    """As "father's" is, in "their father's glasses"."""
    return words[at].endswith("'s") and at > 0 and words[at - 1] in DETERMINERS


def _is_an_object(words: Sequence[str], after: int) -> bool:
    """Whether the "her" before this word is the person: "hugs her back", but "behind her back"."""
    if after == len(words) or _ends_a_phrase(words[after]) or words[after] in ("coming", "going", "leave"):
        return True
    if words[after] == "back":
        before = words[after - 2] if after > 1 else ""
        return not (
            before in PREPOSITIONS or re.match("turn|keep|rub|pat|strok|straighten|arch|press", before)
        )
    return words[after] in _AFTER_A_NOUN and (after + 1 == len(words) or _ends_a_phrase(words[after + 1]))


def _ends_a_phrase(word: str) -> bool:
    return word in PREPOSITIONS or word in DETERMINERS or word in _PRONOUNS or word[0] == "@"
