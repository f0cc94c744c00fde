"""A page with a panel for each shot: its picture, its time, what it shows, and what is said in it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageDraw

from core.base.errors import Cancel, stop_if
from core.base.progress import OnProgress, Progress
from core.world.move import EXTENSIONS
from core.world.performance import Line
from core.world.speech import Word
from render.camera import Size, View
from render.film.cues import printable, written_lines
from render.film.footage import Footage, Warn
from render.film.lettering import Colour, width_of, wrapped, write
from render.pages.contact_sheet import Draw
from render.shots import Shot, plan_shots

PANEL = (384, 216)
COLUMNS = 4
MOST_PIXELS = 40_000_000
"""In all the panels together. Few viewers open a larger picture."""
TEXT_SHARE, LEAST_TEXT_PIXELS = 1 / 28, 11
"""Of a panel's width."""
LEADING = 1.35
PAPER, INK, FAINT, ACCENT = (250, 248, 243), (30, 30, 34), (112, 110, 106), (176, 72, 34)


@dataclass
class Panel:
    caption: str
    start_s: float
    seconds: float = 0.0
    move: int = 0
    frame: int = 0
    shots: tuple[Shot, ...] = ()
    """Those of that move."""
    longest: int = 0
    """A shot can run through several moves, and is pictured in the one that has most of its frames."""
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Who speaks, and the words that fall in this shot."""


def panels_of(footage: Footage, aspect: float, cancel: Cancel = None) -> list[Panel]:
    panels: list[Panel] = []
    clock_s, moves = 0.0, footage.performances
    for number, (shots, move) in enumerate(zip(plan_shots(moves, aspect, footage.names), moves, strict=True)):
        stop_if(cancel)
        lines = [
            (_speaker(each, footage.names), *_words(each.speech.line, each.speech.words))
            for each in written_lines(move)
        ]
        for shot in shots:
            if not (shot.continues and panels):
                panels.append(Panel(shot.caption, clock_s + shot.first / move.fps))
            panel = panels[-1]
            panel.seconds += shot.frames / move.fps
            if shot.frames > panel.longest:
                panel.move, panel.shots, panel.longest = number, shots, shot.frames
                panel.frame = (shot.first + shot.end) // 2
            for name, texts, moments in lines:
                frames = np.minimum(moments * move.fps, move.frames - 1)
                if heard := np.flatnonzero((shot.first <= frames) & (frames < shot.end)).tolist():
                    said = " ".join(texts[heard[0] : heard[-1] + 1])
                    goes_on = heard[-1] < len(texts) - 1 and said[-1].isalnum()
                    panel.lines.append((name, "…" * (heard[0] > 0) + said + "…" * goes_on))
        clock_s += move.seconds
    return panels


def _speaker(line: Line, names: Mapping[str, str]) -> str:
    return names.get(line.who, line.who) + (f" ({EXTENSIONS[line.unseen]})" if line.unseen else "")


def _words(line: str, timed: Sequence[Word]) -> tuple[list[str], np.ndarray]:
    """The line's words, each with its middle in seconds. One that is not said goes with the one before."""
    texts, left, moments = line.split(), list(timed), [timed[0].start_s if timed else 0.0]
    for text in texts:
        word = left.pop(0) if left and left[0].text == text else None
        moments.append((word.start_s + word.end_s) / 2 if word else moments[-1])
    return texts, np.array(moments[1:])


def storyboard(
    draw: Draw, footage: Footage, size: Size, on_progress: OnProgress, warn: Warn, cancel: Cancel
) -> Image.Image:
    on_progress(Progress("export", "Planning the shots"))
    panels = panels_of(footage, size[0] / size[1], cancel)
    whole_s, count = sum(each.seconds for each in panels), len(panels)
    if count > (most := MOST_PIXELS // math.prod(size)):
        warn(f"The storyboard has the first {most} of {count} shots. Choose turns, or a smaller size.")
        del panels[most:]
    ink: Colour
    text = max(round(TEXT_SHARE * size[0]), LEAST_TEXT_PIXELS)
    gap, row = round(1.5 * text), LEADING * text
    across = min(COLUMNS, len(panels))
    width = across * (size[0] + gap) + gap
    notes = [list(_notes(panel, text, size[0])) for panel in panels]
    heading = [
        *(
            (each, round(1.8 * text), INK)
            for each in wrapped(printable(footage.title), 2 * text, width - 2 * gap)
        ),
        *((each, text, INK) for each in wrapped(printable(footage.situation), text, width - 2 * gap)),
        (f"{count} shot{'s' * (count != 1)} · {_clock(whole_s)}", text, FAINT),
    ]
    heights = [
        round(size[1] + row * (1 + max(map(len, notes[first : first + across]))) + gap)
        for first in range(0, len(panels), across)
    ]
    tops = np.cumsum([round(LEADING * sum(each[1] for each in heading)) + 2 * gap, *heights]).tolist()
    page = Image.new("RGB", (width, tops[-1]), PAPER)
    pen, baseline = ImageDraw.Draw(page), gap - 0.35 * text
    for words, height, ink in heading:
        write(pen, words, gap, baseline := baseline + LEADING * height, height, ink)
    for number, (panel, note) in enumerate(zip(panels, notes, strict=True)):
        left, top = gap + number % across * (size[0] + gap), tops[number // across]
        (picture,) = draw(footage.performances[panel.move], [panel.frame], size, View(shots=panel.shots))
        page.paste(Image.fromarray(picture), (left, top))
        baseline, time = top + size[1] + row, f"{_clock(panel.start_s)} · {panel.seconds:.1f} s"
        write(pen, f"Shot {number + 1}", left, baseline, text, ACCENT)
        write(pen, time, left + size[0] - width_of(time, text), baseline, text, FAINT)
        for below, (words, ink) in enumerate(note, start=1):
            write(pen, words, left, baseline + below * row, text, ink)
        on_progress(Progress("export", "Drawing the storyboard", (number + 1) / len(panels)))
    return page


def _notes(panel: Panel, text: int, room: int) -> Iterator[tuple[str, Colour]]:
    said = ((f"{name.upper()}: {words}", INK) for name, words in panel.lines)
    for words, ink in ((panel.caption, FAINT), *said):
        yield from ((row, ink) for row in wrapped(printable(words), text, room))


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
