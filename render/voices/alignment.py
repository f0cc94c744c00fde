"""From a voice's timed phonemes to a `Speech`: when each word is said, and what the mouth does."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from core.world.speech import Speech, Viseme, Word, estimate_speech

SHAPES = {
    phoneme: shape
    for shape, phonemes in {
        "ah": "aɑæʌɐ",
        "eh": "eɛəɜɚɘ",
        "ee": "iɪᵻɨj",
        "oh": "oɔɒøœɵ",
        "oo": "uʊʉɯyʏwɹ",
        "closed": "mbp",
        "fv": "fvʋ",
        "sh": "ʃʒɕʑʂʐ",
        "teeth": "tdnszlθðkgɡŋɾrxçʁɲʎʔ",
    }.items()
    for phoneme in phonemes
}
"""By IPA letter. An h has none: the mouth is already on its way to the vowel."""
VOWELS = frozenset("aɑæʌɐeɛəɜɚɘiɪᵻɨoɔɒøœɵuʊʉɯyʏ")
STRESSES = {"ˈ": 1.0, "ˌ": 0.85}
UNSTRESSED = 0.7
LENGTHENS = "ː"
PAUSE_S = 0.16
"""The mouth rests in a silence longer than this."""
OPENING_S, CLOSING_S = 0.05, 0.07
CLIPPED_S, CLIPPED_SHARE = 0.09, 0.25
"""A word that is cut off loses this long, or this share of itself if that is less."""
HELD_S = 0.14
"""A longer sound keeps its shape for its middle half."""


class Timed(NamedTuple):
    phoneme: str
    start_s: float
    end_s: float


def speech_of(line: str, alone: Sequence[str], said: Sequence[Timed]) -> Speech:
    """`alone` has the phonemes of each of the line's words, as it would be said by itself."""
    return Speech(line, tuple(_words(line, alone, said)), tuple(_visemes(said)))


def stresses_of(words: Sequence[Word], said: Sequence[Timed]) -> tuple[float, ...]:
    """From each word's start to the middle of its most stressed vowel, or of the first of equals."""
    vowels, found = [each for each in _sounds(said) if each[0].phoneme in VOWELS], []
    for word in words:
        own = (each for each in vowels if word.start_s < each[0].end_s and each[0].start_s < word.end_s)
        vowel, _ = max(own, key=lambda each: each[1], default=(Timed("", word.start_s, word.end_s), 0))
        found.append(max((vowel.start_s + vowel.end_s) / 2 - word.start_s, 0))
    return tuple(found)


def broken_off(alone: Sequence[str], count: int, said: Sequence[Timed]) -> list[Timed]:
    """What is said of the first `count` words, less the last of the last one, which is cut short."""
    words = _words(" ".join(str(number) for number in range(len(alone))), alone, said)
    if not (words := [each for each in words if int(each.text) < count]):
        return list(said)
    end_s = words[-1].end_s - min(CLIPPED_S, CLIPPED_SHARE * (words[-1].end_s - words[-1].start_s))
    return [each._replace(end_s=min(each.end_s, end_s)) for each in said if each.start_s < end_s]


def is_sound(phoneme: str) -> bool:
    return phoneme.isalpha()


def _words(line: str, alone: Sequence[str], said: Sequence[Timed]) -> list[Word]:
    """In a sentence words run together and lose their vowels, so they are found by their likeness."""
    sounds = [each for each in said if is_sound(each.phoneme)]
    owned = [(number, phoneme) for number, word in enumerate(alone) for phoneme in word if is_sound(phoneme)]
    matcher = SequenceMatcher(
        None, [phoneme for _, phoneme in owned], [each.phoneme for each in sounds], autojunk=False
    )
    found: dict[int, list[Timed]] = {}
    for _, first, end, start, stop in matcher.get_opcodes() if owned else ():
        for index in range(start, stop):
            at = min(first + (index - start) * (end - first) // (stop - start), len(owned) - 1)
            found.setdefault(owned[at][0], []).append(sounds[index])
    texts, stressed = line.split(), {each.text for each in estimate_speech(line).words if each.stressed}
    return [
        Word(texts[number], own[0].start_s, own[-1].end_s, texts[number] in stressed)
        for number, own in sorted(found.items())
    ]


def _visemes(said: Sequence[Timed]) -> list[Viseme]:
    visemes: list[Viseme] = []
    last_s = None
    for (phoneme, start_s, end_s), strength in _sounds(said):
        if last_s is None or start_s - last_s > PAUSE_S:
            visemes += [] if last_s is None else [Viseme("rest", last_s + CLOSING_S)]
            visemes.append(Viseme("rest", start_s - OPENING_S))
        shares = (0.25, 0.75) if end_s - start_s > HELD_S else (0.5,)
        if phoneme in SHAPES:
            visemes += [Viseme(SHAPES[phoneme], start_s + u * (end_s - start_s), strength) for u in shares]
        last_s = end_s
    return visemes if last_s is None else [*visemes, Viseme("rest", last_s + CLOSING_S)]


def _sounds(said: Sequence[Timed]) -> list[tuple[Timed, float]]:
    """With their strengths. The time that a voice gives to a mark of stress or length is its vowel's."""
    sounds: list[tuple[Timed, float]] = []
    stress: Timed | None = None
    for each in said:
        if each.phoneme in STRESSES:
            stress = each
        elif each.phoneme == LENGTHENS and sounds:
            sounds[-1] = sounds[-1][0]._replace(end_s=each.end_s), sounds[-1][1]
        elif stress and is_sound(each.phoneme):
            sounds.append((each._replace(start_s=stress.start_s), STRESSES[stress.phoneme]))
            stress = None
        elif is_sound(each.phoneme):
            sounds.append((each, UNSTRESSED if each.phoneme in VOWELS else 1.0))
    return sounds
