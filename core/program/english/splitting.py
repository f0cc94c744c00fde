"""Cuts a text into clauses, in the order in which they happen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.program.english.clause import Clause
from core.program.english.words import DETERMINERS, LEG_VERBS, LIGHT_VERBS, NUMBERS, VERBS, base_form, parted

_TOKEN = re.compile(r"@\d|\d+(?:[.,]\d+)?|\.\d+|[^\W\d_]+(?:['’][^\W\d_]+)?|[.,;:!?&°]")
_REWRITES = (
    (r"\b(?:back(?:wards?)? and for(?:th|wards?)|to and fro|forwards? and back(?:wards?)?)\b", "to fro"),
    (r"\bup and down\b", "up down"),
    (r"\ba long (?:moment|time|while)\b", "3 seconds"),
    (r"(?<![\d.,])\d{7,}", "999999"),  # Past every limit, and yet finite.
    (r"\bbursts? (?:out|into)\b", ""),
    (r"\b(?:hands and knees|knees and hands)\b", "all fours"),
    (r"\bafter (?:that|this|which|a (?:while|moment|bit))\b|\bfollowed by\b", "then"),
    (r"\b(?:at the same time|in the meantime|at once)\b", "meanwhile"),
    (r"\band ([^,.;]+) (?:meanwhile|simultaneously)(?=\s*(?:$|[,.;!]|then\b))", r"while \1"),
    (r"(^|\bthen |\bs?he |\bthey )(?:simultaneously|meanwhile),? ([^,.;]+) and\b", r"\1\2 while"),
    (r"\bbefore (?:that|this|which)\b", "beforehand"),
    (r"\b(?:do(?:es)?(?: not|n['’]?t)|without) mov(?:e|ing)(?=\s*(?:$|[,.;!]|for\b))", "stands still"),
    (
        r"\b(with (?:the|his|her|their|my|your) (?:left|right|other))(?=\s*(?:$|[,.;!]|and\b|then\b))",
        r"\1 hand",
    ),
    (r"\b((?:look|glanc|point)\w* behind) (?:him|them|her(?! \w))\b", r"\1"),
    (r"\b(?:instead of|rather than)\b", "without"),
    (r"\b(?:never|can['’]?t|cannot|(?:do|wo)\w*n['’]?t) stops? (?=\w+ing\b)", "keeps "),
    (r"\blittle (?=girl|boy|child|kid|old)", ""),
    (r"(?<![^\s(])[-−](?=\d)(?<!\d [-−])", "minus "),
    (r"\b1/2\b|½", "0.5"),
    (r"\b(?:for )?a (?:little |short )?while\b", ""),
    (r"\bcounter[- ]clockwise\b|\banti[- ]clockwise\b", "counterclockwise"),
    (r"\bm/s\b|\bmet(?:er|re)s? (?:per|a) second\b", " mps"),
    (r"\bhalf an? (?=met|second)", "0.5 "),
    (r"\b(\w+) and a half\b", r"\1 point5"),
    (r"\b(?:first|second|third|last) (?=step\b)", ""),
    (r"\bin front of (?:him|them|her(?! \w))(?:self)?\b", "forward"),
    (r"\b(?:a|an|another)(?= (?:\w+ )?(?:step|pace|met(?:er|re)|second|minute)\b)", "one"),
    (r"\bsome(?= (?:\w+ )?steps\b)", "few"),
    (r"\bleft and right (?=hand|arm)", "both "),
    (r"\b(?:right (?=in front|away|now|up to))", ""),
    (r"\bher(?=\s*(?:$|[.,;!?]|(?:and|then|while|with|as|for|over|away|off|to|\w+ly)\b))", "them"),
)
_LINKS = {
    **dict.fromkeys((".", ";", ":", "!", "?", "then", "afterwards", "finally", "before", "until"), "then"),
    **dict.fromkeys((",", "and", "&", "but"), "and"),
    **dict.fromkeys(("while", "meanwhile", "simultaneously", "during", "without"), "while"),
    **dict.fromkeys(("after", "beforehand"), "after"),
}
_STRONGEST_FIRST = ("after", "while", "then", "and")
_NOT_BEFORE_A_VERB = DETERMINERS | {"of", "from", "into", "stop"}
_NO_PURPOSE = {"come", "stop", "rest", "place", "point", "start", "begin"}
"""After "to", these are no second thing to do."""
_OWN_CLAUSE = VERBS - LIGHT_VERBS - {"take"}
_PRONOUNS = ("he", "she", "they")
_BEFORE_AN_ASIDE = ("where", "that", "if", "like", "though", "way")
_GOES_ON = ("to", "toward", "with", "at", "on", "in", "for", "use")
_SUBJECT = re.compile(r"^(?:stand )?(?:persons?|humans?|someone|somebody|subject|man|woman|he|she|they|i) ")
_ASIDE = re.compile(
    r"with (?:\w+ )?(?:smile|grin|frown|scowl|sigh|nod|shrug|laugh|wave|yawn|wink)"
    r"|with (?:\w+ ){0,2}(?:hands?|arms?|head|eyes|fists?) "
    r"(?:on|up|above|over|behind|down|out|raise|cross|fold|close|clench|stretch|spread)"
    r"|with (?:raise|cross|fold|close|clench|stretch|spread) "
)


@dataclass(frozen=True)
class _Word:
    typed: str
    base: str


def clauses_of(text: str, names: Sequence[str] = (), own_name: str = "") -> list[Clause]:
    """`names` become `@0`, `@1` and so on, and the actor's own name is dropped."""
    clauses: list[Clause] = []
    words: list[_Word] = []
    links: list[str] = []
    all_words = _words(text, names, own_name)
    for index, word in enumerate([*all_words, _Word(".", ".")]):
        named = _LINKS.get(word.base)
        link = named or _implied_link(words, all_words[index:])
        if word.base == "while" and _is_curve(words, all_words[index + 1 :]):
            continue
        if word.base == ",":
            link = _comma_link(words, all_words[index + 1 :])
        if word.base == "after" and (not words or all_words[index - 1].base == ","):
            link = "then"
        if link and words:
            _close(clauses, words, min(links or ["then"], key=_STRONGEST_FIRST.index), names)
            words, links = [], []
        if link:
            links.append(link)
        if not named or word.base == "without":
            words.append(word)
    return _in_order(clauses, text)


def plain_words(text: str) -> str:
    """A name as a clause's text would have it."""
    return " ".join(word.base for word in _words(text, (), "") if word.base not in DETERMINERS)


def _words(text: str, names: Sequence[str], own_name: str) -> list[_Word]:
    text = text.casefold().replace("@", " ")
    marks = {own_name.casefold(): " ", **{name.casefold(): f" @{n} " for n, name in enumerate(names)}}
    for name in sorted(filter(None, marks), key=len, reverse=True):
        # A name that is also a verb, such as Pat or Bow, is the verb where a clause opens with it.
        opening = "(?<!^)" if name in VERBS else ""
        text = re.sub(rf"{opening}(?<![\w@]){re.escape(name)}(?:['’]s)?(?!\w)", marks[name], text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words: list[_Word] = []
    tokens = _TOKEN.findall(text.replace("point5", " 0.5 "))
    for typed in (part for token in tokens for part in parted(token)):
        base = (
            "not"
            if re.search("n['’]t$|^(?:do|does|did|is|wo|ca)nt$|^cannot$", typed)
            else base_form(re.sub("['’]s$", "", typed))
        )
        base = "degree" if base == "°" else str(NUMBERS.get(base, base))
        if re.fullmatch(r"\d*[.,]\d+", base):
            base = re.sub(r",(?=\d{3}$)", "", f"0{base}" if base[0] == "." else base).replace(",", ".")
        joined = _joined_number(words[-1].base, base) if words else None
        words.append(_Word(f"{words.pop().typed} {typed}", joined) if joined else _Word(typed, base))
    return words


def _joined_number(first: str, second: str) -> str | None:
    """ "forty five", "one hundred eighty" and "two and a half" are each one number."""
    if not (
        first.isdecimal() and len(first) < 4 and (second.isdecimal() or second == "0.5") and len(second) < 4
    ):
        return None
    a, b = int(first), float(second)
    if b == 100:
        return str(a * 100)
    return f"{a + b:g}" if b == 0.5 or (a % 10 == 0 and b < 10) or (a % 100 == 0 and b < 100) else None


def _implied_link(before: list[_Word], after: list[_Word]) -> str | None:
    """Where a new clause starts with no joining word: "walks in waving", "kneels to pray"."""
    verbs = {word.base for word in before} & (VERBS - LIGHT_VERBS)
    if not verbs or not after:
        return None
    word, following = after[0], after[1].base if len(after) > 1 else ""
    if word.base == "as" and following in _PRONOUNS:
        return "while"
    if word.base in _PRONOUNS and following in _OWN_CLAUSE and before[-1].base not in _BEFORE_AN_ASIDE:
        return "and"
    if word.base == "to" and following in VERBS - _NO_PURPOSE:
        return "then" if after[1].typed == following else None
    if word.typed.endswith("ing") and word.base in _OWN_CLAUSE and not _is_curve(before, after):
        return "while" if before[-1].base not in _NOT_BEFORE_A_VERB else None
    ahead = " ".join(each.base for each in after[:7] if each.base not in DETERMINERS)
    is_aside = _ASIDE.match(ahead) and (verbs & LEG_VERBS or ("hand" not in ahead and "arm" not in ahead))
    return "while" if is_aside and word.base == "with" else None


def _comma_link(before: list[_Word], after: list[_Word]) -> str | None:
    """A comma alone may add to a clause ("points, with one hand") or run beside it ("walks, smiling")."""
    if not before or not after:
        return "and"
    if after[0].base in _GOES_ON and not _implied_link(before, after):
        return None
    return "while" if after[0].typed.endswith("ing") and after[0].base not in LEG_VERBS | {"turn"} else "and"


def _is_curve(before: list[_Word], after: list[_Word]) -> bool:
    """Walking while turning is one thing."""
    is_turn = [word.base for word in after[:1]] == ["turn"] and "head" not in [
        word.base for word in after[:3]
    ]
    return is_turn and any(word.base in ("walk", "step", "run", "jog", "go") for word in before)


def _close(clauses: list[Clause], words: list[_Word], link: str, names: Sequence[str]) -> None:
    said = re.sub(r"@(\d)", lambda found: names[int(found[1])], " ".join(word.typed for word in words))
    text = " ".join(word.base for word in words if word.base not in DETERMINERS)
    clause = Clause(said.replace(" °", "°"), _SUBJECT.sub("", text), link)
    if clause.left_over or clause.has("again|other"):
        clauses.append(clause)


def _in_order(clauses: list[Clause], text: str) -> list[Clause]:
    """ "Waves after sitting" sits first; "While walking, she waves" does both at once."""
    opening = text.casefold().split()[:1]
    if len(clauses) > 1 and opening in (["while"], ["as"]):
        clauses[1].link = "while"
    if len(clauses) > 1 and opening == ["before"]:
        clauses[0].link, clauses[1].link = "then", "after"
    ordered: list[Clause] = []
    for clause in clauses:
        comes_first = clause.link == "after" and bool(ordered)
        if clause.link == "after":
            clause.link = "then"
        ordered.insert(len(ordered) - comes_first, clause)
    return ordered
