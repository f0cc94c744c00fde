"""Cuts a text into words, after rewriting set phrases into the forms that the readers know."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from core.program.english.clause import BEFORE_A_MEASURE, Word
from core.program.english.words import DETERMINERS, NUMBERS, VERBS, base_form, is_mended, parted

_TOKEN = re.compile(r"@\d|\d+(?:[.,]\d+)?|\.\d+|[^\W\d_]+(?:['’][^\W\d_]+)?|[.,;:!?&°]")
_WRITTEN = re.compile(_TOKEN.pattern + r"|(?<=\d)['’′\"”″]+")
_LENGTH = r"(?:foot|feet|yards?|inch(?:es)?|miles?|(?:centi|kilo)?met(?:er|re)s?)\b"
_COUNT = rf"(?:\d[\d.]*|(?:{'|'.join(NUMBERS)})\b)"
_CLAUSE_END = r"(?=\s*(?:$|[,.;!]|for\b))"
_REWRITES = (
    (r"\bhalf a dozen\b", "six"),
    (r"\b(couple|dozen) of\b", r"\1"),
    (rf"\b(a (?:{BEFORE_A_MEASURE})) (?={_LENGTH})", r"\1 one "),
    (rf"\bthree[- ]quarters of an? (?={_LENGTH})", "0.75 "),
    (rf"\b(?:a |one[- ])?quarter(?: of an?)?[- ](?={_LENGTH})", "0.25 "),
    (rf"(?:(?<!and )\ba |(?<!and a )\b)half(?: of)?(?: an?)?[- ](?={_LENGTH})", "0.5 "),
    (r"\b(on|with) (?:a|one|1) foot\b", r"\1 one leg"),
    (rf"\b(?:an?|another) (?={_LENGTH})", "one "),
    (rf"\b({_COUNT}) ({_LENGTH}) and a half\b", r"\1 and a half \2"),
    (rf"\b({_LENGTH}) or (?:so|two)\b", r"\1"),
    (rf"\b(?:pac\w+ (?:off|out)|step\w* off) (?=(?:a )?{_COUNT})", "walks "),
    (r"\b(off|on)[- ]stage\b", r"\1stage"),
    (
        rf"(^|(?<!\S)(?!{_COUNT}|(?:the|its|his|her)\b)\S+ +)(?:edg(?:es?|ed|ing)|inch(?:e[sd]|ing)?)"
        r"(?= (?:forward|ahead|back|away|aside|sideways|left|right|closer|toward))",
        r"\1slowly steps",
    ),
    (r"[\s,.;—–-]*\bor rather\b,?", " but not, "),
    (r"\b(?:do(?:es)?|did)(?: not|n['’]?t) hesitate to\b|\bha(?:s|d|ve) no (?:choice|option) but to\b", ""),
    (r"\b(?:wast|los)\w+ no time(?: in)?(?= \w+ing\b)", ""),
    (r"(?<=\d) ?(?:[\"”″]|['’′]{2})", " inches "),
    (r"(?<=\d) ?['’′](?![a-z])", " feet "),
    (r"\b(ft|in|m|cm)\.(?= ?\d| (?:forward|back|ahead|high|up|left|right|to)\w*\b)", r"\1"),
    (r"(?<=\d) ?in(?=\s*(?:$|[,.;!]|(?:forward|back|ahead|high|up|left|right|to|and|then)\w*\b))", " inches"),
    (r"\b(feet|foot|ft|yards?|met(?:er|re)s?),? (?:and )?(?=\w+ (?:inch|feet|foot|cm|centimet))", r"\1 "),
    (r"\b(?:back(?:wards?)? and for(?:th|wards?)|to and fro|forwards? and back(?:wards?)?)\b", "to fro"),
    (r"\b(between +@\d) +and(?= +@\d)", r"\1"),
    (r"\bup and down\b", "up down"),
    (r"^\s*off +(his|her|their|@\d) +look\b", "looks at them"),
    (r"\ba long (?:moment|time|while)\b", "3 seconds"),
    (r"(?<![\d.,])\d{7,}", "999999"),  # Past every limit, and yet finite.
    (r"\bbursts? (?:out|into)\b|\b(?:lets? out|breaks? into|broke into)(?= an? )", ""),
    (
        r"\b(?:shoots?|shot|throws?|casts?|gives?|gave) +(@\d|him|her|them) +an? (\w+ )?(look|glance)\b",
        r"\2\3 at \1",
    ),
    (r"\b(?:hands and knees|knees and hands)\b", "all fours"),
    (r"\bafter (?:that|this|which|a (?:while|moment|bit))\b|\bfollowed by\b", "then"),
    (r"\b(?:at the same time|in the meantime|at once)\b", "meanwhile"),
    (r"\band ([^,.;]+) (?:meanwhile|simultaneously)(?=\s*(?:$|[,.;!]|then\b))", r"while \1"),
    (r"(^|\bthen |\bs?he |\bthey )(?:simultaneously|meanwhile),? ([^,.;]+) and\b", r"\1\2 while"),
    (r"\bbefore (?:that|this|which)\b", "beforehand"),
    (
        r"\b(?:do(?:es)?(?: not|n['’]?t)|without|not) (?:mov(?:e|ing)|budg(?:e|ing)|stir(?:ring)?)"
        rf"(?: a muscle| an inch| one inch| at all)?{_CLAUSE_END}",
        ", stays motionless",
    ),
    (r"\bstock[- ]still\b", "still"),
    (
        r"(?:\b(?:keep\w*|kept|is|was) |^)(?:very |quite |perfectly )?still(?=\s*(?:$|[.;!]|for\b))",
        "stays motionless",
    ),
    (r"\b(?:can(?: ?not|['’]?t)|could(?: not|n['’]?t)) help(?: but)?\b|\bnot only\b|\bnothing but\b", ""),
    (r"\b(?:takes?|tears?|took|tore) (?:his|her|their|my) eyes (?:off|from|away from)\b", "looks away from"),
    (r"\bavoid\w* (?:(?:him|his|her|their|them|@\d) +)?(?:eyes?(?: contact)?|gaze|look|stare)\b", "not look"),
    (r"\bwith (?:his|her|their|my) back (?:turned )?(?:to|on|towards?)\b", "after turning away from"),
    (
        r"\b(with (?:the|his|her|their|my|your) (?:left|right|other))(?=\s*(?:$|[,.;!]|and\b|then\b))",
        r"\1 hand",
    ),
    (r"\b((?:look|glanc|point)\w* behind) (?:him|them|her(?! \w))\b", r"\1"),
    (
        r"\b(?:instead of|rather than|in lieu of|as opposed to|(?:any|every)thing but"
        r"|far from(?= \w+ing\b))\b",
        "without",
    ),
    (r"\b(?:never|can['’]?t|cannot|(?:do|wo)\w*n['’]?t) stops? (?=\w+ing\b)", "keeps "),
    (r"\blittle (?=girl|boy|child|kid|old)", ""),
    (r"(?<![^\s(])[-−](?=\d)(?<!\d [-−])", "minus "),
    (r"\b1/2\b|½", "0.5"),
    (r"\b(?:for )?a (?:little |short )?while\b", ""),
    (r"\bcounter[- ]clockwise\b|\banti[- ]clockwise\b", "counterclockwise"),
    (r"\bm/s\b|\bmet(?:er|re)s? (?:per|a) second\b", " mps"),
    (r"\bhalf an? (?=second)", "0.5 "),
    (r"\b(\w+) and a half\b", r"\1 point5"),
    (r"\b(?:first|second|third|last) (?=step\b)", ""),
    (r"\bin front of (?:him|them|her(?! \w))(?:self)?\b", "forward"),
    (r"\b(?:a|an|another)(?= (?:\w+ )?(?:step|pace|met(?:er|re)|second|minute)\b)", "one"),
    (r"\bsome(?= (?:\w+ )?steps\b)", "few"),
    (r"\bleft and right (?=hand|arm)", "both "),
    (r"\b(?:right (?=in front|away|now|up to))", ""),
    (r"\bher(?=\s*(?:$|[.,;!?]|(?:and|then|while|with|as|for|over|away|off|to|\w+ly)\b))", "them"),
)


def plain_words(text: str) -> str:
    """A name as a clause's text would have it."""
    return " ".join(word.base for word in tokenize(text) if word.base not in DETERMINERS)


def tokenize(text: str, names: Sequence[str] = (), own_name: str = "") -> list[Word]:
    """`names` become `@0`, `@1` and so on, and the actor's own name becomes "i"."""
    source, text = text, text.casefold().replace("@", " ")
    if own_name:
        text = re.sub(rf"(?<!\w){re.escape(own_name.casefold())}['’]s(?!\w)", "my", text)
    marks = {own_name.casefold(): " i ", **{name.casefold(): f" @{n} " for n, name in enumerate(names)}}
    for name in sorted(filter(None, marks), key=len, reverse=True):
        # A name that is also a verb, such as Pat or Bow, is the verb where a clause opens with it.
        opening = "(?<!^)" if name in VERBS else ""
        text = re.sub(rf"{opening}(?<![\w@]){re.escape(name)}(?:['’]s)?(?!\w)", marks[name], text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words: list[Word] = []
    tokens = _TOKEN.findall(text.replace("point5", " 0.5 "))
    spans = _spans(source, tokens)
    for typed, span in ((part, at) for each, at in zip(tokens, spans, strict=True) for part in parted(each)):
        base = (
            "not"
            if re.search("n['’]t$|^(?:do|does|did|is|wo|ca)nt$|^cannot$", typed)
            else base_form(re.sub("['’]s$", "", typed))
        )
        owner = typed[:-2] if typed.endswith(("'s", "’s")) and source[span[0]].isupper() else ""
        if (
            base in VERBS
            and (owner or (words and words[-1].base in DETERMINERS))
            and is_mended(owner or typed)
        ):
            base = typed  # "A thin smile" holds no misspelt "think", and "Lena's" no "lean".
        base = "degree" if base == "°" else str(NUMBERS.get(base, base))
        if re.fullmatch(r"\d*[.,]\d+", base):
            base = re.sub(r",(?=\d{3}$)", "", f"0{base}" if base[0] == "." else base).replace(",", ".")
        joined = _joined_number(words[-1].base, base, typed) if words else None
        if joined:
            last = words.pop()
            typed, base, span = f"{last.typed}-{typed}", joined, (last.span[0], span[1])
        words.append(Word(typed, base, span))
    return words


def _spans(source: str, tokens: list[str]) -> list[tuple[int, int]]:
    """Where in the user's text each token came from. A rewritten phrase's tokens get its whole span."""
    found = list(_WRITTEN.finditer(source))
    spans = [(0, 0)] * len(tokens)
    matcher = SequenceMatcher(None, [each[0].casefold() for each in found], tokens, autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "equal" or (tag == "replace" and end - start == last - first):
            spans[first:last] = [each.span() for each in found[start:end]]
        elif tag == "replace":
            spans[first:last] = [(found[start].start(), found[end - 1].end())] * (last - first)
    return spans


def _joined_number(first: str, second: str, typed: str) -> str | None:
    """ "forty five", "one hundred eighty", "two dozen" and "two and a half" are each one number."""
    if not (
        first.isdecimal() and len(first) < 4 and (second.isdecimal() or second == "0.5") and len(second) < 4
    ):
        return None
    a, b = int(first), float(second)
    if b == 100 or typed == "dozen":
        return f"{a * b:g}"
    return f"{a + b:g}" if b == 0.5 or (a % 10 == 0 and b < 10) or (a % 100 == 0 and b < 100) else None
