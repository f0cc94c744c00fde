"""Finds the things that a clause names, and strips it to the words that `acts.toml` is written in.

"slides the opened letter across the table" becomes
"slides #0:held:letter:letter across #1:surface:table:table".
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from typing import Any

from core.scene.breakdown.acts import idiom_words
from core.world.things import KINDS

NOUNS: dict[str, Any] = tomllib.loads(resources.files(__package__).joinpath("nouns.toml").read_text("utf-8"))
POSSESSIVES = ("his", "her", "their")
DETERMINERS = frozenset(
    (*POSSESSIVES, *"a an the its another some each every both two three several half more this".split())  # noqa: SIM905
)
PREPOSITIONS = frozenset(
    """about above across after against along alongside among around as at before behind below
    beneath beside between by despite during for from in inside into like near next of off on
    onto opposite out outside over past round through to toward towards under underneath until
    up upon with without down away aside""".split()  # noqa: SIM905
)
BODY = frozenset(
    """arm arms hand hands finger fingers fist fists knuckles palm palms eye eyes gaze face
    head jaw mouth lip lips chin brow brows eyebrow eyebrows shoulder shoulders teeth smile
    grin expression tears back knee knees feet foot leg legs neck cheek cheeks forehead nose
    throat thumb wrist ankle ankles hair""".split()  # noqa: SIM905
)
_AFTER_A_NOUN = frozenset(
    """asleep awake alone upright aloud apart unconscious motionless
    back open shut closed tight close hard wide free loose forward again too anyway aloft
    home goodbye flat still dry clean together instead there here first one once twice flying
    fall drop slip go upstairs""".split()  # noqa: SIM905
)
_PRONOUNS = frozenset(("him", "them", "it", "self", "that", "something", "nothing", "everything"))
_PART_OF = frozenset(
    """edge end foot side corner top bottom arm back front middle rest last stack pile piece
    sheet bunch pair set slice handful wad sheaf bundle copy one half lip head rim base couple
    remains contents dregs page bit tip""".split()  # noqa: SIM905
)
_FILLER = frozenset(
    """just right straight very too still now then also only even finally own quite rather
    already somehow anyway again ever yet fast all simply""".split()  # noqa: SIM905
)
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


@cache
def _things() -> Mapping[str, tuple[str, str]]:
    """Each noun's name and kind."""
    found = {word: (word, "") for word in NOUNS["worn"]["words"].split()}
    found |= {word: (word, kind) for kind, words in NOUNS["stand_ins"].items() for word in words.split()}
    return found | {word: (kind, kind) for kind, words in NOUNS["same"].items() for word in words.split()}


def thing_called(noun: str) -> Mention | None:
    for each in (noun, noun.removesuffix("s"), noun.removesuffix("es")):
        if each in _things():
            name, kind = _things()[each]
            role = KINDS[kind].role if kind else "worn"
            return Mention(noun, name, kind, "door" if kind == "window" else role.replace("flat", "fixed"))
    return None


def as_a_prop(mention: Mention) -> Mention:
    """The same, unless it is something worn or hung up that can also be carried."""
    table = NOUNS["worn" if mention.role == "worn" else "portable"]
    nouns = {mention.noun, mention.noun.removesuffix("s")}
    kind = next((kind for kind, words in table.items() if kind in KINDS and nouns & {*words.split()}), None)
    return replace(mention, name=mention.noun, kind=kind, role="held") if kind else mention


def is_adverb(word: str) -> bool:
    return word in _FILLER or (word.endswith("ly") and word not in _NO_MANNER)


def is_owner(word: str) -> bool:
    return word in POSSESSIVES or bool(re.fullmatch(r"@\d+'s", word))


def stripped(words: Sequence[str], has_verb: bool = True) -> Stripped:
    """With `has_verb`, the first word is left as it is."""
    text = re.sub(r"\b(?:him|her|them)sel(?:f|ves)\b", "self", " ".join(words))
    text = re.sub(r"(?<=\w )face[- ](?:down|up)\b", "", text).replace("each other", "them")
    plain = [each for each in text.split() if not is_adverb(each)]
    out, mentions, at = plain[:has_verb], list[Mention](), int(has_verb)
    while at < len(plain):
        end, head = _phrase(plain, at)
        while head in _PART_OF and plain[end : end + 1] == ["of"] and (whole := _phrase(plain, end + 1))[1]:
            if not (thing_called(whole[1]) or whole[1] not in idiom_words()):
                at = end + 1 if head == "top" else at
                end, head = whole if head == "top" else (end, head)
                break
            at, (end, head) = end + 1, whole
        if not head:
            out += [] if plain[at] in DETERMINERS - {"her", "half"} else [plain[at]]
            at += 1
            continue
        whose = next((each for each in plain[at:end] if is_owner(each)), "")
        thing = None if head in BODY else thing_called(head)
        if thing is None and head in idiom_words():
            out += [*[_marked(whose)] * bool(whose), "own_back" if head == "back" else head]
        else:
            thing = thing or Mention(head, head, "", "unknown")
            is_new = plain[at] in ("a", "an", "another")
            mentions.append(Mention(head, thing.name, thing.kind, thing.role, whose, is_new))
            out += [*[_marked(whose)] * bool(whose and thing.role == "worn"), thing.token(len(mentions) - 1)]
            # What is in it is no second thing: "a glass of wine".
            if plain[end : end + 1] == ["of"] and thing.role != "unknown":
                end = max(_phrase(plain, end + 1)[0], end + 2)
        at = end
    return Stripped(tuple(out), tuple(mentions), tuple(each for each in words if each.endswith("ly")))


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
    while len(inside) > 1 and inside[-1] in _AFTER_A_NOUN:
        inside.pop()
    known = [n for n, each in enumerate(inside) if thing_called(each) or each in BODY - {"back"}]
    if known and (not is_bare or thing_called(inside[known[-1]])):
        last = len(inside) - 1 if inside[-1] in idiom_words() - _AFTER_A_NOUN else known[-1]
        is_verb = inside[last].endswith("s") and last > known[-1]
        last = known[-1] if is_verb else last
        # A "bar cart" is near enough a bar.
        is_a_compound = not is_bare and last == len(inside) - 2 and not re.search("(?:s|ing|ed)$", inside[-1])
        return first + last + 1 + is_a_compound, inside[last]
    if is_bare or not inside:
        return start + 1, ""
    return first + len(inside), inside[-1].removesuffix("'s")


def _is_an_owner(words: Sequence[str], at: int) -> bool:
    """As "father's" is, in "their father's glasses"."""
    return words[at].endswith("'s") and at > 0 and words[at - 1] in DETERMINERS


def _is_an_object(words: Sequence[str], after: int) -> bool:
    """Whether the "her" before this word is the person: "hugs her back", but "behind her back"."""
    if after == len(words) or _ends_a_phrase(words[after]):
        return True
    if words[after] == "back":
        before = words[after - 2] if after > 1 else ""
        return not (
            before in PREPOSITIONS or re.match("turn|keep|rub|pat|strok|straighten|arch|press", before)
        )
    return words[after] in _AFTER_A_NOUN and (after + 1 == len(words) or _ends_a_phrase(words[after + 1]))


def _ends_a_phrase(word: str) -> bool:
    return word in PREPOSITIONS or word in DETERMINERS or word in _PRONOUNS or word[0] == "@"
