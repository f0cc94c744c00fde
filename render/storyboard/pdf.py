"""The storyboard as a PDF, with a shot list after it. Its words stay text, in fonts that it embeds."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from fpdf import FPDF

from core.base.errors import Cancel
from core.base.progress import OnProgress, Progress
from render.camera import Size
from render.film.cues import printable
from render.film.footage import Footage
from render.film.lettering import files_for, lacking
from render.pages.contact_sheet import Draw
from render.storyboard.layout import ACCENT, FAINT, INK, Words, rows_of, told
from render.storyboard.panels import FADE_OUT, Board, board_of, clock
from render.storyboard.pictures import Illustrator

PANEL = (640, 360)
COLUMNS, MARGIN_MM, GAP_MM, TALLEST_MM = 2, 12.0, 8.0, 110.0
TEXT_PT, SLUG_PT, TITLE_PT = 8.5, 11.0, 17.0
ROW_MM_PER_PT = 0.46
RULE = (205, 203, 198)
LIST_MM = {"Shot": 12.0, "Start": 17.0, "Length": 17.0, "Framing": 48.0, "Action and dialogue": 92.0}
Column = tuple[float, float, Sequence[Words]]
"""Its left edge, its width and its paragraphs."""


class _Document(FPDF):
    """A4. `text` has every letter that will be written."""

    def __init__(self, text: str) -> None:
        super().__init__("portrait", "mm", "A4")
        self.alias_nb_pages("")  # Or "{nb}" in a line would become the number of pages.
        self.set_auto_page_break(False)
        self.c_margin, self._boxed = 0, dict.fromkeys(map(ord, lacking(text)), "?")
        families = []
        for number, file in enumerate(files_for(text)):
            self.add_font(family := f"font{number}", fname=file)
            families.append(family)
        self.set_font(families[0] if families else "helvetica", size=TEXT_PT)
        if families:
            self.set_fallback_fonts(families[1:])
            self.set_text_shaping(True)
        self.set_draw_color(*RULE)
        self.top = MARGIN_MM

    def new_page(self) -> None:
        self.add_page()
        self.put(str(self.page), self.w - MARGIN_MM - 20, self.h - 0.8 * MARGIN_MM, 20, FAINT, align="R")
        self.top = MARGIN_MM

    def make_room(self, height: float) -> bool:
        """Whether that took a new page."""
        if is_full := self.top > MARGIN_MM and self.top + height > self.h - MARGIN_MM:
            self.new_page()
        return is_full

    def put(
        self,
        row: str,
        left: float,
        top: float,
        wide: float,
        ink: Sequence[int],
        pt: float = TEXT_PT,
        align: str = "L",
    ) -> None:
        self.set_font_size(pt)
        self.set_text_color(*ink)
        self.set_xy(left, top)
        self.cell(wide, ROW_MM_PER_PT * pt, self._writable(row), align=align)

    def wrapped(
        self, columns: Sequence[Column], pt: float = TEXT_PT
    ) -> list[list[tuple[float, float, Words]]]:
        """Row by row, what each column has there."""
        self.set_font_size(pt)
        rows: list[list[tuple[float, float, Words]]] = []
        for left, wide, paragraphs in columns:
            own = (
                (row, ink)
                for words, ink in paragraphs
                if (plain := self._writable(printable(words)))
                for row in cast(list[str], self.multi_cell(wide, 1, plain, dry_run=True, output="LINES"))
            )
            for number, each in enumerate(own):
                rows += [[]] * (number == len(rows))
                rows[number].append((left, wide, each))
        return rows

    def flow(self, rows: Sequence[Sequence[tuple[float, float, Words]]], pt: float = TEXT_PT) -> None:
        """What the page can't hold goes on the next. Each column is written whole, so that it copies so."""
        high = ROW_MM_PER_PT * pt
        while rows:
            self.make_room(high)
            count = max(int((self.h - MARGIN_MM - self.top) / high), 1)
            placed = ((*each, number) for number, row in enumerate(rows[:count]) for each in row)
            for left, wide, (words, ink), number in sorted(placed, key=lambda each: each[0]):
                self.put(words, left, self.top + number * high, wide, ink, pt)
            self.top, rows = self.top + high * len(rows[:count]), rows[count:]

    def paragraph(self, words: str, ink: tuple[int, ...], pt: float = TEXT_PT) -> None:
        self.flow(self.wrapped([(MARGIN_MM, self.w - 2 * MARGIN_MM, [(words, ink)])], pt), pt)

    def _writable(self, words: str) -> str:
        words = words.translate(self._boxed)
        return words if self.is_ttf_font else words.encode("latin-1", "replace").decode("latin-1")


def write_pdf(
    draw: Draw, footage: Footage, size: Size, file: Path, on_progress: OnProgress, cancel: Cancel
) -> None:
    on_progress(Progress("export", "Planning the shots"))
    board = board_of(footage, size[0] / size[1], cancel)
    texts = [footage.title, footage.situation, board.summary]
    texts += (f"{setup.slug} {setup.framing}" for setup in board.setups)
    texts += (words for panel in board.panels for words, _ in told(panel))
    document = _Document(printable(" ".join(texts)))
    document.set_title(printable(footage.title))
    document.new_page()
    document.paragraph(footage.title, INK, TITLE_PT)
    document.paragraph(footage.situation, INK)
    document.paragraph(board.summary, FAINT)
    _panels(document, board, Illustrator(draw, board, size), size, on_progress)
    _shot_list(document, board)
    file.write_bytes(document.output())


def _panels(
    document: _Document, board: Board, illustrator: Illustrator, size: Size, on_progress: OnProgress
) -> None:
    wide = (document.w - 2 * MARGIN_MM - (COLUMNS - 1) * GAP_MM) / COLUMNS
    high, row_mm = min(wide * size[1] / size[0], TALLEST_MM), ROW_MM_PER_PT * TEXT_PT
    lefts, done, count = [MARGIN_MM + n * (wide + GAP_MM) for n in range(COLUMNS)], 0, len(board.panels)
    for slug, cells in rows_of(board.setups, COLUMNS):
        notes = document.wrapped([(left, wide, cell.notes) for left, cell in zip(lefts, cells, strict=False)])
        document.top += GAP_MM / 3
        document.make_room(1.3 * ROW_MM_PER_PT * SLUG_PT * bool(slug) + high + row_mm * (len(notes) + 1.3))
        document.paragraph(slug, INK, SLUG_PT)
        document.top += bool(slug)
        document.make_room(high + 1.3 * row_mm)
        for left, cell in zip(lefts, cells, strict=False):
            picture, is_closer = illustrator.picture(cell.panel)
            picture.save(packed := io.BytesIO(), "JPEG", quality=88)
            document.image(packed, left, document.top, h=high, alt_text=printable(cell.panel.action) or None)
            below, done = document.top + high + 0.3 * row_mm, done + 1
            document.put(cell.title(is_closer), left, below, wide, ACCENT)
            document.put(cell.time, left, below, wide, FAINT, align="R")
            on_progress(Progress("export", "Drawing the storyboard", done / count))
        document.top += high + 1.3 * row_mm
        document.flow(notes)


def _shot_list(document: _Document, board: Board) -> None:
    widths = list(LIST_MM.values())
    lefts = [MARGIN_MM + sum(widths[:number]) for number in range(len(widths))]

    def rows(*cells: Sequence[Words]) -> list[list[tuple[float, float, Words]]]:
        return document.wrapped(list(zip(lefts, (each - 3 for each in widths), cells, strict=True)))

    def ruled() -> None:
        document.line(MARGIN_MM, document.top + 1, document.w - MARGIN_MM, document.top + 1)
        document.top += 2

    document.new_page()
    document.paragraph("Shot list", INK, TITLE_PT)
    header = rows(*([(name, FAINT)] for name in LIST_MM))
    document.flow(header)
    for setup in board.setups:
        facts = str(setup.number), clock(setup.start_s), f"{setup.seconds:.1f} s", setup.framing
        story = [
            *(each for panel in setup.panels for each in told(panel)),
            (FADE_OUT * setup.fades_out, ACCENT),
        ]
        entry = rows(*([(each, INK)] for each in facts), story)
        if document.make_room(ROW_MM_PER_PT * (TEXT_PT * len(entry) + 2 * SLUG_PT * bool(setup.slug)) + 2):
            document.flow(header)
        ruled()
        if setup.slug:
            document.paragraph(setup.slug, ACCENT, SLUG_PT)
            ruled()
        document.flow(entry)
