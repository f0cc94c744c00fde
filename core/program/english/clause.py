"""One clause being parsed. Readers consume the words they understand, so any left over were not."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from core.program.english.words import FILLER, LEXICON

NUMBER = r"(\d+(?:\.\d+)?)"
MOST_TIMES = 24
BEFORE_A_MEASURE = "good|full|whole|mere|solid|scant|clear"
"""These add nothing in "a good two yards"."""

_PACES = (
    ("(?:very|really) slow(?:ly)?|slow motion", 0.45),
    ("slow(?:ly)?|careful(?:ly)?|cautious(?:ly)?|leisurely|gently|gingerly", 0.65),
    ("(?:very|really) (?:fast|quick(?:ly)?)", 1.8),
    ("fast(?:er)?|quick(?:ly)?|rapid(?:ly)?|brisk(?:ly)?|swift(?:ly)?|hastily|hurriedly|sharply", 1.5),
)
LESS, MORE = 0.5, 1.0
_SMALL = "slight(?:ly)?|little|bit|barely|halfway"
_AMOUNTS = (
    (f"{_SMALL}|faintly|weak(?:ly)?|soft(?:ly)?|quietly|politely", LESS),
    ("deep(?:ly)?|broad(?:ly)?|widely|heavily|lot", MORE),
    ("vigorous(?:ly)?|strong(?:ly)?|wildly|hard|loudly|enthusiastically", MORE),
)
_COUNTS = (("once", 1), ("twice", 2), ("thrice|repeatedly", 3))
_LIMB = "hand|arm|fist|palm|finger|index finger|forearm|elbow|thumb"


Denial = Literal["negated", "unfinished", "asked", "other"]
"""Why a clause is not acted: it is said not to happen, nearly happens, is a question, or is another's."""


@dataclass(frozen=True)
class Word:
    typed: str
    base: str
    span: tuple[int, int] = (0, 0)
    """Where it stands in the user's own text."""
    is_other: bool = False
    """Whether it names someone who is neither the actor nor in the cast."""


@dataclass
class Clause:
    said: str
    """In small letters, with set phrases rewritten and the words still inflected."""
    text: str
    """The words not yet understood, in their base forms. Another character is `@0`, `@1` and so on."""
    link: str = "then"
    """How it joins the clause before: `then`, `and` or `while`."""
    pace: float = 1.0
    how_much: str = ""
    """A word such as "slightly", until a reader that can act on it takes it."""
    times: int | None = None
    seconds: float | None = None
    mood: str | None = None
    side: str | None = None
    """The hand in use: the one named here, or else the last one named."""
    trouble: str = ""
    """Why the steps made of it are only near to what it says."""
    words: tuple[Word, ...] = ()
    """All of them, whether or not they have been understood."""
    source: str = ""
    """The user's whole text, for quoting."""
    joined_by: str = ""
    """The last word or mark that parts it from the clause before."""
    denial: Denial | None = None

    @property
    def shown(self) -> str:
        """The clause as the user wrote it."""
        spans = [word.span for word in self.words if word.span[1]]
        if not spans:
            return self.said
        shown = self.source[spans[0][0] : spans[-1][1]]
        unclosed = shown.count("(") - shown.count(")")
        return "(" * -unclosed + shown + ")" * unclosed

    def quoted(self, bases: list[str]) -> str:
        """The user's own spelling of some of its words."""
        spans = dict.fromkeys(word.span for word in self.words if word.base in bases)
        return " ".join(self.source[start:end] for start, end in spans)

    def has(self, pattern: str) -> re.Match[str] | None:
        return _as_whole_words(pattern).search(self.text)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Remove the first whole words that match."""
        found = self.has(pattern)
        if found:
            self.text = " ".join(f"{self.text[: found.start()]} {self.text[found.end() :]}".split())
        return found

    def drop(self, pattern: str) -> bool:
        """Remove every match, and say whether there was one."""
        found = False
        while (taken := self.take(pattern)) and taken[0]:
            found = True
        return found

    def number(self, unit: str) -> float | None:
        found = self.take(f"{NUMBER} (?:{unit})")
        return float(found[1]) if found else None

    def take_times(self) -> int | None:
        times, self.times = self.times, None
        return times

    def take_amount(self) -> float | None:
        """`LESS` or `MORE`, where the clause says how much."""
        said, self.how_much = self.how_much, ""
        return next((amount for words, amount in _AMOUNTS if re.fullmatch(words, said)), None)

    def take_smallness(self) -> bool:
        """Whether it is to go only a short way. "Quietly" says less, too, but not that."""
        return bool(re.fullmatch(_SMALL, self.how_much) and self.take_amount())

    def take_way(self) -> int:
        """1 for left, −1 for right, 0 for neither."""
        found = self.take("(left|counterclockwise|right|clockwise)(?: hand side| side)?")
        return 0 if not found else 1 if found[1] in ("left", "counterclockwise") else -1

    def take_manner(self) -> None:
        """How fast, how much, how often, how long and in what mood: these can go with any verb."""
        self.drop(rf"(?:{BEFORE_A_MEASURE})(?= [\d.]+ (?!degree|turn))")
        self.pace = next((pace for words, pace in _PACES if self.drop(words)), self.pace)
        while found := self.take("|".join(words for words, _ in _AMOUNTS)):
            self.how_much = found[0]
        counted = self.number("times?")
        self.times = next((n for words, n in _COUNTS if self.take(words)), self.times)
        if counted is not None:
            self.count(counted)
        minutes = self.number("minute")
        self.seconds = 60 * minutes if minutes else self.number("second") or self.seconds
        self.mood = next((mood for mood, words in LEXICON["moods"].items() if self.drop(words)), self.mood)

    def count(self, times: float) -> None:
        self.times = int(min(max(times, 1), MOST_TIMES))
        if self.times != times:
            self.trouble = f"a thing is done 1 to {MOST_TIMES} times"

    def take_side(self) -> str | None:
        """Which hand. The limb's own word stays, for the patterns that want it."""
        if found := self.has(rf"(left|right|other|both|2|each|1) (?=(?:{_LIMB})s?(?! side\b)(?!\S))\S+"):
            named = {"left": "L", "right": "R", "other": "L" if self.side != "L" else "R", "1": self.side}
            self.side = named.get(found[1], "both")
            self.text = self.text[: found.start()] + self.text[found.end(1) + 1 :]
        elif self.has(f"(?!thumbs (?:up|down))(?:{_LIMB})s"):
            self.side = "both"
        elif self.has(_LIMB) and self.side == "both":
            self.side = None
        return self.side

    @property
    def one_side(self) -> str | None:
        """The hand in use, for what is never done with both."""
        return self.side if self.side != "both" else None

    @property
    def left_over(self) -> list[str]:
        return [word for word in self.text.split() if word not in FILLER]


@lru_cache(maxsize=4096)
def _as_whole_words(pattern: str) -> re.Pattern[str]:
    """The readers have more patterns than `re` keeps, so it would compile each anew for every clause."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")
