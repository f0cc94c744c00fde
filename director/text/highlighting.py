"""Colours for a motion program, in either form."""

import re

from textual.content import Content, Span

from director.text.sanitize import harmless
from grammars.vocabulary import MOODS, VERBS

_KINDS = {
    "comment": (r"(?:^|\s)(?:#|//).*", "italic $faint"),
    "field": (r'"[\w.]+"(?=\s*:)|\b[\w.]+(?==)', "$muted"),
    "timing": (r"(?<!\S)(?:@\d+|\+[A-Za-z]\w*)", "$cast-3"),
    "verb": (rf"\b(?:{'|'.join(VERBS)})\b", "bold $primary"),
    "keyword": (r"^\s*(?:style|key|primitive|at)\b", "bold $secondary"),
    "mood": (rf"\b(?:neutral|{'|'.join(MOODS)})\b", "$cast-1"),
    "number": (r"(?<![\w.])-?\d+\.?\d*", "$cast-5"),
    "sign": (r"[{}\[\]\"=,:;]", "$faint"),
}
_TOKEN = re.compile(
    "|".join(f"(?P<{kind}>{pattern})" for kind, (pattern, _) in _KINDS.items()), re.IGNORECASE
)
LONGEST_COLOURED = 2000
"""Characters of one line."""


def highlighted(line: str) -> Content:
    found = _TOKEN.finditer(line[:LONGEST_COLOURED])
    return Content(harmless(line), [Span(*each.span(), _KINDS[each.lastgroup or ""][1]) for each in found])


def highlighted_text(text: str) -> Content:
    return Content("\n").join(highlighted(line) for line in text.splitlines())
