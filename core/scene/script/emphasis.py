"""Reads and writes the marks of emphasis: *italic*, **bold** and _underlined_."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

from core.scene.script.elements import JOINER, Span, Spoken

_TOKEN = re.compile(r"\\[*_]|\*+|_+|[^\\*_]+|\\")
_PUNCTUATED = re.compile(r"""([("“‘«¿¡]*)(.*?)([.,;:!?…)"”»。！？]*)""")


def read_emphasis(row: str, *, inside_words: bool = True) -> Spoken:
    """The text without its paired marks, and where they were. A mark with no partner stays as text.

    Without `inside_words`, emphasis can't open in the middle of a word, so file_name and 2*3*4 are kept.
    """
    tokens = _TOKEN.findall(re.sub(r"[ \t]+", " ", row).strip())
    shown = [each[1] if each in ("\\*", "\\_") else each.replace(JOINER, "") for each in tokens]
    opened: dict[str, list[int]] = {"*": [], "_": []}
    depth_changes = [0] * len(tokens)
    for index, token in enumerate(tokens):
        if (stack := opened.get(token[0])) is None:
            continue
        before = tokens[index - 1][-1] if index else " "
        after = tokens[index + 1][0] if index + 1 < len(tokens) else " "
        if stack and not before.isspace() and (not after.isalnum() or shown[stack[-1]] == token):
            while stack and shown[index]:
                opener = stack[-1]
                paired = min(len(shown[opener]), len(shown[index]))
                shown[opener], shown[index] = shown[opener][paired:], shown[index][paired:]
                depth_changes[opener] += 1
                depth_changes[index] -= 1
                if not shown[opener]:
                    stack.pop()
        elif not after.isspace() and (inside_words or not before.isalnum()):
            stack.append(index)
    spans: list[Span] = []
    depth = place = 0
    for text, change in zip(shown, depth_changes, strict=True):
        depth += change
        if depth and text:
            start = spans.pop()[0] if spans and spans[-1][1] == place else place
            spans.append((start, place + len(text)))
        place += len(text)
    return Spoken("".join(shown), tuple(spans))


def unmarked(row: str, *, inside_words: bool = True) -> str:
    return read_emphasis(row, inside_words=inside_words).text.strip()


def write_emphasis(words: Sequence[str], stresses: Collection[int] = ()) -> str:
    """Fountain for these words, with those numbered in `stresses` (from 0) in italics.

    Signs that would be read as emphasis are escaped. Notes and boneyards have no escape, so a joiner goes
    between their two signs.
    """
    whole = " ".join(words)
    signs = [each for each in "*_" if stresses or whole.count(each) > 1 or f"\\{each}" in whole]
    pieces = []
    for is_stressed, run in groupby(enumerate(words), key=lambda each: each[0] in stresses):
        text = " ".join(word for _, word in run if word)
        for sign in signs:
            text = text.replace(sign, f"\\{sign}")
        if is_stressed and (found := _PUNCTUATED.fullmatch(text)) and (inner := found[2]).strip():
            first, last = JOINER * inner.startswith(" "), JOINER * inner.endswith(("\\", " "))
            text = f"{found[1]}*{first}{inner}{last}*{found[3]}"
        pieces.append(text)
    return re.sub(r"(?<=\[)(?=\[)|(?<=/)(?=\*)|(?<=\*)(?=/)", JOINER, " ".join(filter(None, pieces)))
