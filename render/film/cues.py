"""Splits a line into short subtitle cues, timed in whole frames so that a film and its .srt agree."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.scene.script.elements import JOINER
from core.world.move import Unseen
from core.world.performance import Line, Performance
from core.world.speech import LEAD_IN_S, Speech, Word

ROW_COLUMNS = 42
"""A cue has one or two rows of at most this width."""
EARLY_S, LINGER_S, LEAST_S = 0.1, 0.6, 1.2
SILENCE_S = 0.9
"""No cue gives away the words that follow a silence this long."""
TOGETHER_S = 0.3
"""In an .srt, two speakers' cues that change within this of each other change together."""
SENTENCE_ENDS, CLAUSE_ENDS = tuple(".!?…。！？"), tuple(",;:—、，；")
CLOSERS = "\"'”’)]」』"
NEW_CUE, IN_A_CLAUSE, IN_A_SENTENCE = 1.0, 1.5, 0.6
"""The costs of one more cue, and of ending one at these places."""

_BIDI_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Cue:
    rows: tuple[str, ...]
    first: int
    end: int
    """Frames of its move, `end` excluded."""
    who: str = ""
    unseen: Unseen | None = None


def printable(text: str) -> str:
    """On one row, with nothing that steers a terminal or turns the text round."""
    kept = (" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)
    return " ".join(_BIDI_CONTROLS.sub("", "".join(kept)).split())


def columns(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return wide + sum(unicodedata.category(each) not in ("Mn", "Me", "Cf") for each in text)


def written_lines(move: Performance) -> list[Line]:
    """Its `lines`, and one that has no word to say, such as a row of dots."""
    return [*move.alongside, *([Line(move.who, move.speech, move.unseen)] if move.speech else [])]


def cues_of(move: Performance) -> list[Cue]:
    """Line by line. In dual dialogue the lines' cues overlap."""
    return [cue for line in written_lines(move) for cue in _cues_of(line, move)]


def _cues_of(line: Line, move: Performance) -> list[Cue]:
    pieces = list(_pieces(line.speech))
    stops = (n for n in range(1, len(pieces)) if pieces[n].start_s - pieces[n - 1].end_s > SILENCE_S)
    groups = [
        group for first, end in pairwise([0, *stops, len(pieces)]) for group in _grouped(pieces[first:end])
    ]
    starts = [max(round((group[0].start_s - EARLY_S) * move.fps), 0) for group in groups]
    cues: list[Cue] = []
    for group, (start, limit) in zip(groups, pairwise([*starts, move.frames]), strict=True):
        first = min(max(start, cues[-1].end if cues else 0), move.frames - 1)
        end = round(max(group[-1].end_s + LINGER_S, group[0].start_s + LEAST_S) * move.fps)
        cues.append(
            Cue(_rows(group), first, max(min(end, limit, move.frames), first + 1), line.who, line.unseen)
        )
    return cues


def _pieces(speech: Speech) -> Iterator[Word]:
    """What a row may break between, each with its blank. What is not said is timed by its place."""
    texts, said = speech.line.split(), list(speech.words)
    edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    known: list[tuple[float, float]] = []
    for text, (left, right) in zip(texts, pairwise(edges), strict=True):
        if said and said[0].text == text:
            known += [(left, said[0].start_s), (right - 1, said.pop(0).end_s)]
    places, times = zip(*known or [(0, LEAD_IN_S), (edges[-1], LEAD_IN_S + LEAST_S)], strict=True)
    for text, left in zip(texts, edges, strict=False):
        parts = list(_parts(printable(text)))
        moments = np.interp(left + np.cumsum([0, *map(len, parts)]), places, times).tolist()
        for number, (part, span) in enumerate(zip(parts, pairwise(moments), strict=True), start=1):
            yield Word(part + " " * (number == len(parts)), *span)


def _parts(word: str) -> Iterator[str]:
    """Chinese and Japanese break between any two letters; other words only if no row would hold them."""
    part = ""
    for letter in word:
        is_wide = letter.isalnum() and columns(letter) == 2 and "HANGUL" not in unicodedata.name(letter, "")
        if part and (is_wide or columns(part + letter) > ROW_COLUMNS):
            yield part
            part = ""
        part += letter
    yield from filter(None, [part])


def _text(pieces: Sequence[Word]) -> str:
    return "".join(each.text for each in pieces).strip()


def _awkwardness(last: Word) -> float:
    ending = last.text.strip().rstrip(CLOSERS)
    if ending.endswith(SENTENCE_ENDS) and ending not in ("Mr.", "Mrs.", "Ms.", "Dr."):
        return 0
    return IN_A_SENTENCE if ending.endswith(CLAUSE_ENDS) else IN_A_CLAUSE


def _rows(pieces: Sequence[Word]) -> tuple[str, ...]:
    """Two of about one length, broken at a stop if one is near the middle."""
    if columns(whole := _text(pieces)) <= ROW_COLUMNS:
        return (whole,)

    def cost(cut: int) -> tuple[bool, float]:
        top, bottom = columns(_text(pieces[:cut])), columns(_text(pieces[cut:]))
        return max(top, bottom) > ROW_COLUMNS, 2 * abs(top - bottom) / ROW_COLUMNS + _awkwardness(
            pieces[cut - 1]
        )

    cut = min(range(1, len(pieces)), key=cost)
    return _text(pieces[:cut]), _text(pieces[cut:])


def _grouped(pieces: Sequence[Word]) -> list[Sequence[Word]]:
    """The cheapest way to cut a line into cues that fit."""
    edges = np.cumsum([0, *(columns(each.text) for each in pieces)])
    ends = [0, *(edge - each.text.endswith(" ") for edge, each in zip(edges[1:], pieces, strict=True))]
    best: list[tuple[float, list[Sequence[Word]]]] = [(0, [])]
    for end in range(1, len(pieces) + 1):
        second_row = int(np.searchsorted(edges, ends[end] - ROW_COLUMNS))
        earliest = int(np.searchsorted(edges, ends[second_row] - ROW_COLUMNS))
        options = []
        for start in range(earliest, end):
            emptiness = 1 - (ends[end] - edges[start]) / (2 * ROW_COLUMNS)
            options.append((best[start][0] + NEW_CUE + _awkwardness(pieces[end - 1]) + emptiness**4, start))
        cost, start = min(options)
        best.append((cost, [*best[start][1], pieces[start:end]]))
    return best[-1][1]


def srt_blocks(moves: Iterable[Performance]) -> Iterator[str]:
    frame = number = 0
    for move in moves:
        cues = cues_of(move)
        for first, end in pairwise(_changes(cues, move.fps)):
            if shown := [each for each in cues if each.first <= (first + end) // 2 < each.end]:
                number += 1
                times = " --> ".join(_time(frame + each, move.fps) for each in (first, end))
                rows = (row for each in shown for row in _srt_rows(each, bool(move.alongside)))
                yield "\n".join([str(number), times, *rows, "", ""])
        frame += move.frames


def _changes(cues: Sequence[Cue], fps: int) -> list[int]:
    """The frames at which the words on show change. Few players can show two cues at once."""
    edges = sorted({edge for each in cues for edge in (each.first, each.end)})
    if len({each.who for each in cues}) < 2:
        return edges
    kept = edges[:1]
    for edge in edges[1:-1]:
        kept += [edge] * (min(edge - kept[-1], edges[-1] - edge) >= TOGETHER_S * fps)
    return [*kept, edges[-1]]


def _srt_rows(cue: Cue, is_dual: bool) -> Iterator[str]:
    """As subtitles usually are: a dash before each of two speakers, and italics for one who is unseen."""
    for number, row in enumerate(map(_unstyled, cue.rows)):
        yield "- " * (is_dual and not number) + (f"<i>{row}</i>" if cue.unseen else row)


def _time(frame: int, fps: int) -> str:
    """Rounded down, so that a cue is never late for its first frame."""
    seconds, milliseconds = divmod(frame * 1000 // fps, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"


def _unstyled(row: str) -> str:
    """SubRip has no escapes, so what players would take for styling is swapped for its look-alike."""
    row = re.sub(
        r"<(?=[ /]*[A-Za-z])([^<>]*)(>?)", lambda tag: f"‹{tag[1]}{tag[2] and '›'}", row.replace("-->", "→")
    )
    return row.replace("{", "❴").replace("}", "❵").replace("\\", f"\\{JOINER}")
