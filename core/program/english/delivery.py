"""Finds how a line is delivered, in a parenthetical or an action: "under her breath" is a whisper."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_HIS = "(?:his|her|their|my|the|a)"
_OF_THE_VOICE = {
    "whisper": rf"(?:stage[- ])?whisper\w*|sotto(?: voce)?|under {_HIS} breath|hiss(?:es|ed|ing)?|hushed"
    r"|(?:barely|scarcely|hardly) audibl[ey]|breathes(?= it| the words?)",
    "shout": r"(?:shout|yell|scream|bellow|holler|roar|shriek|screech)(?:s|ed|ing)?(?! with laughter)"
    r"|(?:call(?:s|ed|ing)?|cr(?:y|ies|ied|ying)) out"
    r"|call(?:s|ing)(?= (?:off|after|up|down|back|across|from)\b|$)"
    rf"|rais\w+ (?:{_HIS} )?voice|voice (?:raised|rising|rises)|at the top of {_HIS} (?:voice|lungs)"
    r"|(?:loud|raised) voice|explod(?:es|ing)|erupt(?:s|ing)|bark(?:s|ing)(?= it| at| an order| orders|$)",
    "tearful": r"tearful(?:ly)?|teary(?:[- ]eyed)?|chok\w+ up|(?:well|tear)(?:s|ed|ing) up|breaking down"
    r"|(?:(?:fight|hold|held|fought|blink|chok|bit)\w*(?: back| off)?|through|in|near|near to|close to"
    rf"|between|on the (?:verge|brink|edge) of) (?:{_HIS} )?(?:tears|sobs?)|tears in {_HIS} (?:eyes|voice)"
    r"|voice (?:break|broke|crack|catch|trembl|shak|quaver|waver|thick)\w*|eyes (?:welling|brimming|filling)"
    r"|(?:breaking|broken|cracking|trembling|shaking|shaky|quavering) voice|(?:trying not|about) to cry",
    "soft": r"(?:murmur|mutter|mumbl)(?:e|s|es|ed|ing)?|(?:low|soft|quiet|small|gentle|lowered) voice"
    rf"|(?:lower|drop)\w* (?:{_HIS} )?voice|voice (?:low|lowered|drop\w*|soft\w*)|in an undertone"
    r"|to (?:him|her|them)sel(?:f|ves)",
    "angry": r"(?:snarl|growl)(?:s|ed|ing)?|(?:snap(?:s|ped|ping)|spit(?:s|ting))(?= at| back| it out|$)"
    rf"|through (?:{_HIS} )?(?:gritted |clenched )?teeth|seething|fuming|losing (?:it|{_HIS} temper)",
    "flat": r"deadpan|monotone|toneless(?:ly)?|(?:flat|dead|dull|hollow) (?:voice|tone)"
    r"|(?:without|no) (?:any )?(?:emotion|expression|inflection)",
    "bright": r"chirp(?:s|ing|y|ily)|sing-?song|(?:bright|cheerful|cheery) (?:voice|tone)",
}
"""These are about the voice, whatever else their phrase says."""
_WEEPING = r"(?:sob|weep|blubber|wail)(?:s|b?ing|b?ed)?|cr(?:y|ies|ying)|wept"
"""It is heard in the voice, and is still something to act."""
_MANNERS = {
    "shout": "loud(?:ly|er)?|thundering|booming",
    "tearful": "choked|brokenly|heartbroken|distraught",
    "soft": "(?:quiet|soft|gentle|tender|low|faint|kind)(?:ly|er|r)?|gently|softening|soothing(?:ly)?|aside",
    "angry": "angr(?:y|ily|ier)|furious(?:ly)?|(?:sharp|harsh|fierce|savage|vicious|heated)(?:ly)?"
    "|livid|enraged|irate|incensed|outraged|raging",
    "flat": "(?:flat|cold|numb|blank|hollow|wooden|even)(?:ly)?|dully|dr(?:y|yly|ily)|ic(?:y|ily)"
    "|matter[- ]of[- ]fact(?:ly)?|emotionless|expressionless|mechanically",
    "bright": "(?:bright|cheerful|excited|light|delighted|enthusiastic)(?:ly|ally)?"
    "|(?:cheer|breez|happ|merr)(?:y|ily)|upbeat|chipper|perky|sunny",
}
"""These are about the voice only where nothing else is done: "quietly", but not "shuts the door quietly"."""
_DEGREE = (
    "very|too|so|more|a|an|the|little|bit|much|quite|almost|nearly|half|barely|still|now|suddenly|again|just"
    "|rather|slightly|really|deadly|dangerously|falsely|overly|in|with|above|is|he|she|they|his|her|their|it"
    "|tone|voice|says?|said|saying|speaks?|speaking|asks?|answers?|repl(?:y|ies)|adds|continues|growing|getting"
)
_DENIED = re.compile(
    r"\b(?:not|never|no|nor|without|stop\w*|instead of|rather than|about to|wants? to|as if|as though)\b"
    r"|\bhears?\b|n['’]t\b",
    re.I,
)
_BREAK = re.compile(
    r"((?:\s*(?:[,;:.!()—–]|--|\b(?:and|but|yet|then|while|meanwhile|before|as(?! if| though))\b))+\s*)", re.I
)
_IS_TIMED = re.compile(r"\b(?:then|before)\b", re.I)
_AIMED = re.compile(
    r"(?:to|at|over|across|from|in|into|through|after|for|up|down|off|back|with|of|out)\b|(?:\w+ly\s*)*$",
    re.I,
)


@dataclass(frozen=True)
class _Found:
    delivery: str
    rest: str | None
    """The phrase's words after the delivery, or None if the phrase is also to be acted."""


def delivery_in(text: str) -> str | None:
    """One of `DELIVERIES`, if the text says how a line is spoken. How loud it is outweighs how it feels."""
    return _chosen(map(_read, _BREAK.split(text)[::2]))


def without_delivery(text: str, names: Sequence[str] = ()) -> tuple[str, str | None]:
    """What is left of the text to act, and its delivery. `names` are those who could be spoken to."""
    parts = _BREAK.split(text)
    phrases, links = parts[::2], ["", *parts[1::2], ""]
    found = list(map(_read, phrases))
    if not any(found):
        return text, None
    left = ""
    for index, (phrase, each) in enumerate(zip(phrases, found, strict=True)):
        if each and each.rest is not None:
            is_timed = bool(_IS_TIMED.search(links[index] + " " + links[index + 1]))
            phrase = _in_its_place(each.rest, names) or ("speaks" if is_timed else "")
        if phrase.strip():
            left += (links[index] if left else "") + phrase
    return left, _chosen(found)


def _chosen(found: Iterable[_Found | None]) -> str | None:
    named = [each.delivery for each in found if each]
    return next((each for each in named if each in ("whisper", "shout", "tearful")), next(iter(named), None))


def _read(phrase: str) -> _Found | None:
    phrase = " ".join(phrase.split())
    for delivery, pattern in (*_OF_THE_VOICE.items(), ("tearful", _WEEPING)):
        found = re.search(rf"\b(?:{pattern})\b", phrase, re.I)
        if not found or _DENIED.search(before := phrase[: found.start()]):
            continue
        rest = phrase[found.end() :].strip()
        opens = _is_only_degree(re.sub(r"\b\w+ly\b", "", _without_manners(before)))
        if pattern is _WEEPING:
            return _Found(delivery, None) if opens else None
        if opens:
            is_whole = _AIMED.match(rest) or _is_only_degree(rest)
            return _Found(delivery, rest if is_whole else None)
        # "Leans in to whisper" is the speaker's own, and "the kettle hisses" is not.
        if re.search(r"\b(?:to|in an?|with an?)\s*$", before, re.I) or " " in found[0]:
            return None if found[0].lower().startswith("to ") else _Found(delivery, None)
    for delivery, pattern in _MANNERS.items():
        if re.search(rf"\b(?:{pattern})\b", phrase, re.I):
            said, _, whom = re.sub(r"\bat\b", "to", _without_manners(phrase)).partition(" to ")
            if _is_only_degree(said):
                return _Found(delivery, f"to {whom}" if whom else "")
    return None


def _without_manners(words: str) -> str:
    return re.sub(rf"\b(?:{'|'.join(_MANNERS.values())})\b", " ", words, flags=re.I)


def _is_only_degree(words: str) -> bool:
    return not re.sub(rf"\b(?:{_DEGREE})\b|\W", "", words, flags=re.I)


def _in_its_place(rest: str, names: Sequence[str]) -> str:
    """What there is to act in "shouts into the phone" or "whispers to Maya"."""
    if re.search(r"\b(?:into|in|on|down) \w+ (?:tele)?phone\b", rest, re.I):
        return "speaks into the phone"
    named = (name for name in names if re.match(rf"(?:to|at) {re.escape(name)}(?![\w'’])", rest, re.I))
    return next((f"looks at {name}" for name in named), "")
