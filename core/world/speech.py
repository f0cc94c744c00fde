"""The timing of a spoken line: its words, their stresses and its visemes (mouth shapes)."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import groupby

from grammars.vocabulary import DELIVERIES

LEAD_IN_S = 0.2
"""From the start of a move, or of its `say`, to the first word."""
SYLLABLE_S = 0.185
STRESS = 1.3
"""A stressed syllable is this much longer."""
WORD_GAP_S = 0.02
OPENING_S, CLOSING_S = 0.05, 0.08
"""The mouth is at rest this long before a word, and after one."""
PAUSES_S = {",": 0.2, ";": 0.28, ":": 0.25, "—": 0.25, "…": 0.4, ".": 0.38, "!": 0.34, "?": 0.38, "。": 0.38}
STRESS_GAP_S = 0.55
LONGEST_STRESSED_RUN = 3
"""More emphasised words than this in a row are a passage in italics, which keeps its natural rhythm."""

SMALL_WORDS = frozenset(
    """a am an and are as at be been but by can could did do does for from had has have he her him his i
    i'd i'll i'm i've if in is it it's its me my of on or our she so than that that's the their them then
    there they this to us was we we're were will with would you you're your""".split()  # noqa: SIM905
)
# Spellings, longest first, and the shape of the mouth for each.
VOWELS = {
    **dict.fromkeys(("oo", "ew", "ue", "ui"), "oo"),
    **dict.fromkeys(("ee", "ea", "ie", "ey", "i", "y"), "ee"),
    **dict.fromkeys(("oa", "ou", "oi", "oy", "au", "o"), "oh"),
    **dict.fromkeys(("ai", "ay", "ei", "e"), "eh"),
    **dict.fromkeys(("a", "u"), "ah"),
}
CONSONANTS = {
    **dict.fromkeys(("ph", "f", "v"), "fv"),
    **dict.fromkeys(("sh", "ch", "j"), "sh"),
    **dict.fromkeys("mbp", "closed"),
    **dict.fromkeys("wq", "oo"),
}
_SYLLABLE = re.compile(r"([^aeiouy]*)([aeiouy]+)")
_DASH = re.compile(r"[-–—―][\s\"'”’»」』)]{0,3}$")
SENTENCE_END = re.compile(r"[.!?…。！？]\W{0,3}$")


@dataclass(frozen=True)
class Word:
    text: str
    start_s: float
    end_s: float
    stressed: bool = False
    """Whether a nod or a beat of the hand lands on it."""


@dataclass(frozen=True)
class Viseme:
    """A shape of the mouth, at its fullest at `at_s`."""

    shape: str
    at_s: float
    strength: float = 1.0


@dataclass(frozen=True)
class Speech:
    """Times count from the start of the move."""

    line: str
    words: tuple[Word, ...]
    visemes: tuple[Viseme, ...]
    emphasis: tuple[int, ...] = ()
    """The words that the writer emphasised, as indexes into `line.split()`."""
    breaks: tuple[int, ...] = ()
    """The words before which the speaker stops to do something, as indexes into `words`."""
    delivery: str | None = None
    """One of `DELIVERIES`."""

    @property
    def start_s(self) -> float:
        return self.words[0].start_s if self.words else 0.0

    @property
    def end_s(self) -> float:
        return self.words[-1].end_s if self.words else 0.0

    @property
    def is_cut_off(self) -> bool:
        return bool(self.words) and ends_in_a_dash(self.line)

    def said_within(self, count: int) -> int:
        """How many of `words` are among the first `count` of `line.split()`, where a bare sign counts too."""
        said = 0
        for text in self.line.split()[:count]:
            said += said < len(self.words) and self.words[said].text == text
        return said

    def resumed(self, word: int, at_s: float) -> "Speech":
        """With a break before one of `words`, so that it starts at `at_s`, and never earlier than it did."""
        shift = max(at_s - self.words[word].start_s, 0)
        stop_s, start_s = self.words[word - 1].end_s, self.words[word].start_s
        rest = self.later(shift)
        before = [each for each in self.visemes if each.at_s < start_s and each.shape != "rest"]
        early = [each for each in self.visemes if before and each.at_s <= before[-1].at_s]
        shut = [Viseme("rest", stop_s + CLOSING_S), Viseme("rest", start_s + shift - OPENING_S)]
        late = [each for each in rest.visemes if each.at_s >= start_s + shift]
        return replace(
            self,
            words=(*self.words[:word], *rest.words[word:]),
            visemes=(*early, *shut, *late)
            if start_s + shift - stop_s > CLOSING_S + OPENING_S
            else (*early, *late),
            breaks=(*self.breaks, word),
        )

    def since(self, seconds: float) -> "Speech":
        """The words that start from then on, timed from then."""
        rest = self.later(-seconds)
        words = tuple(each for each in rest.words if each.start_s >= 0)
        gone = len(self.words) - len(words)
        return replace(rest, words=words, breaks=tuple(each - gone for each in self.breaks if each > gone))

    def later(self, seconds: float) -> "Speech":
        words = (
            replace(each, start_s=each.start_s + seconds, end_s=each.end_s + seconds) for each in self.words
        )
        visemes = (replace(each, at_s=each.at_s + seconds) for each in self.visemes)
        return replace(self, words=tuple(words), visemes=tuple(visemes))

    def stressed_like(self, other: "Speech") -> "Speech":
        """This timing of a line with the stresses and delivery of `other`, which is another timing of it."""
        words, theirs = [], list(other.words)
        for word in self.words:
            same = next((index for index, each in enumerate(theirs) if each.text == word.text), None)
            words.append(replace(word, stressed=same is not None and theirs[same].stressed))
            theirs = theirs if same is None else theirs[same + 1 :]
        return replace(self, words=tuple(words), emphasis=other.emphasis, delivery=other.delivery)


def ends_in_a_dash(line: str) -> bool:
    """Such a line is cut off by the next."""
    return bool(_DASH.search(line))


def estimate_speech(line: str, emphasis: Collection[int] = (), delivery: str | None = None) -> Speech:
    """Timing and mouth shapes from the spelling alone. It knows English, and paces others by letter.

    `emphasis` holds indexes into `line.split()`. Those words take the stresses of their sentence.
    """
    texts = line.split()
    pace, pauses = (DELIVERIES[delivery].pace, DELIVERIES[delivery].pauses) if delivery else (1, 1)
    decided = _decided_stresses(texts, emphasis)
    words: list[Word] = []
    visemes: list[Viseme] = []
    now, last_stress = LEAD_IN_S, -STRESS_GAP_S
    for index, text in enumerate(texts):
        letters, pause = _letters(text), max((PAUSES_S.get(mark, 0) for mark in text[-2:]), default=0)
        syllables, closing = _syllables(letters)
        if syllables:
            weighty = text.lower().replace("’", "'").strip(".,!?;:\"'") not in SMALL_WORDS
            is_due = weighty and (now - last_stress >= STRESS_GAP_S or text.endswith("!"))
            stressed = decided.get(index, is_due)
            weighty = weighty or stressed
            last_stress, start = now if stressed else last_stress, now
            if not visemes or visemes[-1].shape == "rest":
                visemes.append(Viseme("rest", now - OPENING_S))
            for number, (consonant, vowel) in enumerate(syllables):
                strong = weighty and number == 0
                length = SYLLABLE_S * (STRESS if strong else 1) / pace
                visemes.append(Viseme(consonant, now + 0.12 * length))
                visemes.append(Viseme(vowel, now + 0.58 * length, 1.0 if strong else 0.7))
                now += length
            if closing != "teeth":
                visemes.append(Viseme(closing, now + 0.01))
                now += 0.05
            words.append(Word(text, start, now, stressed))
        if pause and visemes:
            visemes.append(Viseme("rest", now + CLOSING_S))
        now += WORD_GAP_S + pause * pauses
    if visemes and visemes[-1].shape != "rest":
        visemes.append(Viseme("rest", now + CLOSING_S))
    return Speech(line, tuple(words), tuple(visemes), tuple(sorted(emphasis)), delivery=delivery)


def _decided_stresses(texts: list[str], emphasis: Collection[int]) -> dict[int, bool]:
    """Whether each word is stressed, by its index, where the writer's emphasis settles that."""
    decided: dict[int, bool] = {}
    start = 0
    for end, text in enumerate(texts, 1):
        if end == len(texts) or SENTENCE_END.search(text):
            sentence, start = range(start, end), end
            if any(index in emphasis for index in sentence):
                for is_marked, indexes in groupby(sentence, key=emphasis.__contains__):
                    run = list(indexes)
                    if not is_marked or len(run) <= LONGEST_STRESSED_RUN:
                        decided |= dict.fromkeys(run, is_marked)
    return decided


def _letters(text: str) -> str:
    """Plain Latin letters. Digits and other scripts become syllables of about the right number."""
    plain = []
    for letter in unicodedata.normalize("NFC", text.lower()):
        base = unicodedata.normalize("NFD", letter)[0]
        if "a" <= base <= "z":
            plain.append(base)
        elif letter.isalnum():
            vowel = "aiou"[ord(letter) % 4]
            whole = letter.isdigit() or unicodedata.east_asian_width(letter) == "W"
            plain.append("t" + vowel if whole else vowel if len(plain) % 2 else "t")
    return "".join(plain)


def _syllables(letters: str) -> tuple[list[tuple[str, str]], str]:
    """Each syllable's consonant and vowel shapes, and the shape that the word closes on."""
    spoken = re.sub(r"(?<=[^aeiouyl])e(s?)$|(?<=[^aeiouytd])e(d)$", r"\1\2", letters)
    spoken = spoken if _SYLLABLE.search(spoken) else letters
    found = _SYLLABLE.findall(spoken) or ([(spoken, "e")] if spoken else [])
    shapes = [(_consonant(start), VOWELS.get(vowels[:2]) or VOWELS[vowels[0]]) for start, vowels in found]
    return shapes, _consonant(re.split("[aeiouy]", spoken)[-1])


def _consonant(letters: str) -> str:
    return next((shape for spelling, shape in CONSONANTS.items() if spelling in letters), "teeth")
