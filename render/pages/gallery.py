"""Model sheets: the looks, the styles, the figures, the expressions and the wardrobe."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.base.progress import OnProgress, Progress
from core.body.build import build_body
from core.body.look import Look, Worn
from core.body.lookbook import find_look, looks
from core.body.styles import REALISTIC, STYLES, style_name
from core.body.wardrobe import HAIRSTYLES, SLOTS, wearing
from core.scene.operations.sandbox import Piece, Tryout
from core.world.performance import Performance
from grammars.vocabulary import EXPRESSIONS
from render.camera import Size, View
from render.pages.contact_sheet import GAP, Draw, Row

FIGURES = (
    *("man", "woman", "teenager", "child", "toddler", "old_man", "smith", "death", "schoolgirl", "boy"),
    *("lady", "old_man_in_cap", "street_sweeper"),
)
WIDTH = 1560
IDLE, WALK, WAVE = Piece("Verbs", "idle"), Piece("Verbs", "walk"), Piece("Gestures", "wave")
Shot = tuple[Piece, float, float]
"""A motion, how far through it, and the degrees round from the front."""
AROUND: Mapping[str, Shot] = {
    "front": (IDLE, 0, 12),
    "side": (IDLE, 0, -90),
    "back": (IDLE, 0, 165),
    "walking": (WALK, 0.46, -55),
}
IN_MOTION: Mapping[str, Shot] = {
    "waving": (WAVE, 0.45, 20),
    "squatting": (Piece("Verbs", "crouch"), 0.5, -40),
}


class Gallery:
    def __init__(self, draw: Draw, look: Look | None, style: str | None, on_progress: OnProgress) -> None:
        self._draw, self._on_progress = draw, on_progress
        self.look, self.style = look or find_look("maya"), style and style_name(style)

    def rows(self, name: str) -> list[Row]:
        rows: list[Row] = []
        for row in SHEETS[name](self):
            self._on_progress(Progress("sheets", f"Drawing {name}: {row.title}"))
            rows.append(row)
        return rows

    def turnaround(self, people: Mapping[str, Look], shots: Mapping[str, Shot], high: int) -> Iterator[Row]:
        """All at one scale. A person is drawn in every shot before the next is, as dressing is the cost."""
        size = WIDTH // len(people) - GAP, high
        tallest = 1.07 * max(build_body(look, self._on_progress).height for look in people.values())
        columns = [
            [self._cell(look, shot, size, tallest) for shot in shots.values()] for look in people.values()
        ]
        for index, (title, *cells) in enumerate(zip(shots, *columns, strict=True)):
            yield Row(title, cells, () if index else [name.replace("_", " ") for name in people])

    def _cell(self, look: Look, shot: Shot, size: Size, tallest: float) -> np.ndarray:
        piece, share, orbit_deg = shot
        performance = Tryout(look, piece, blinking=False).perform()[0]
        view = View("front", orbit_deg=orbit_deg, follow=True, least_height_m=tallest, by_height=True)
        return self._still(performance, share, size, view)

    def faces(self, title: str, tryouts: Mapping[str, Tryout], view: View, captions: bool = True) -> Row:
        size = (WIDTH // len(tryouts) - GAP,) * 2
        cells = [
            self._still(replace(each, blinking=False).perform()[0], 0, (size[0], round(1.1 * size[0])), view)
            for each in tryouts.values()
        ]
        return Row(title, cells, [name.replace("_", " ") for name in tryouts] if captions else ())

    def _still(self, performance: Performance, share: float, size: Size, view: View) -> np.ndarray:
        (picture,) = self._draw(performance, [round(share * (performance.frames - 1))], size, view)
        return picture


def _bodies(gallery: Gallery) -> Iterator[Row]:
    people = sorted((each for each in looks().values() if not each.costume), key=lambda each: each.age_years)
    named = {each.name: find_look(each, gallery.style) for each in people}
    yield from gallery.turnaround(named, AROUND, 290)
    yield gallery.faces(
        "faces",
        {name: Tryout(each, IDLE, "smile", 0.35) for name, each in named.items()},
        View("face", zoom=0.9),
        False,
    )


def _styles(gallery: Gallery) -> Iterator[Row]:
    named = {style: gallery.look.but(style=style) for style in STYLES}
    yield from gallery.turnaround(named, {**AROUND, **IN_MOTION}, 290)


def _figures(gallery: Gallery) -> Iterator[Row]:
    """From every side in one style, and then from the front in each of the others."""
    first = gallery.style or "flat"
    yield from gallery.turnaround(
        {name: find_look(name, first) for name in FIGURES}, _titled(first, AROUND), 230
    )
    for style in (each for each in STYLES if each != first and not gallery.style):
        shots = _titled(style, {"waving": IN_MOTION["waving"]})
        for row in gallery.turnaround({name: find_look(name, style) for name in FIGURES}, shots, 230):
            yield replace(row, captions=())


def _titled(style: str, shots: Mapping[str, Shot]) -> dict[str, Shot]:
    return {f"{style}: {title}": shot for title, shot in shots.items()}


def _expressions(gallery: Gallery) -> Iterator[Row]:
    only = REALISTIC if gallery.look.avatar else gallery.style
    for index, style in enumerate([only] if only else STYLES):
        tryouts = {each: Tryout(gallery.look.but(style=style), IDLE, each) for each in EXPRESSIONS}
        yield gallery.faces(style, tryouts, View("face", zoom=1.1), not index)
        if style == (only or REALISTIC):
            yield gallery.faces(
                f"{style}: from the side", tryouts, View("face", orbit_deg=35, zoom=1.1), False
            )


def _wardrobe(gallery: Gallery) -> Iterator[Row]:
    look = find_look(gallery.look, gallery.style)
    aside = View("face", orbit_deg=48, zoom=0.75)
    yield gallery.faces(
        "hair", {kind: Tryout(look.but(hair=look.hair.but(kind=kind))) for kind in HAIRSTYLES}, aside
    )
    kinds: Sequence[tuple[str, str, str]] = [
        *(("top", kind, "#6685a8") for kind in ("t_shirt", "shirt", "dress")),
        *(("legs", "skirt", "#56654a"), ("over", "coat", "#c7a273"), ("cloak", "cloak", "#2d3f6e")),
        ("scarf", "scarf", "#d9a441"),
        *(("headwear", kind, "#56654a") for kind in SLOTS["headwear"]),
    ]
    named = {kind: wearing(look, slot, Worn(kind=kind, colour=colour)) for slot, kind, colour in kinds}
    yield from gallery.turnaround(
        named, {"walking": (WALK, 0.46, -35), "from behind": (WALK, 0.55, -140)}, 260
    )


SHEETS: Mapping[str, Callable[[Gallery], Iterator[Row]]] = {
    "bodies": _bodies,
    "styles": _styles,
    "figures": _figures,
    "expressions": _expressions,
    "wardrobe": _wardrobe,
}
