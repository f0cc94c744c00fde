"""Renders and caches frames ahead of every stage's playhead, on one thread. Requests never block."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial

from core.base.errors import Cancelled, DirectorError, Missing, WorkerDied
from core.world.performance import Performance
from director.playback.film import Film, Framing, Order, Pixels, Urgency
from director.playback.marks import marker
from director.playback.playlist import Spool
from render.camera import Size
from render.studio import Studio

CACHE_BYTES = 200_000_000
KEPT_FILMS = 128
KEPT_PERFORMANCES = 8
KEPT_THUMBNAILS = 512
QUEUED_THUMBNAILS = 24
PASS_S = 0.3
"""One film is drawn for about this long before the others get their turn."""
FIRST_COST_S = 0.02
MAX_DEATHS = 3
"""After this many in a row, the picture process is left to rest."""


class Projector:
    def __init__(self, studio: Studio, on_trouble: Callable[[DirectorError], None]) -> None:
        self.trouble: str | None = None
        """Why there are no pictures at all, with the cure."""
        self.faults: dict[Spool, str] = {}
        """Why one spool can't be shown."""
        self._studio, self._on_trouble = studio, on_trouble
        self._orders: dict[Hashable, Sequence[Order]] = {}
        self._films: OrderedDict[Framing, Film] = OrderedDict()
        self._performances: OrderedDict[Spool, Performance] = OrderedDict()
        self._thumbnails: OrderedDict[tuple[Spool, Size], Pixels] = OrderedDict()
        self._queued: deque[tuple[Spool, Size]] = deque(maxlen=QUEUED_THUMBNAILS)
        self._costs_s: dict[Size, float] = {}
        self._deaths = 0
        self._closed = False
        self._wake, self._interrupt = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="projector", daemon=True)
        self._thread.start()

    def order(self, stage: Hashable, orders: Sequence[Order]) -> None:
        """Say what a stage is showing, in place of what it said before. With nothing, it is forgotten."""
        before = self._orders.get(stage, ())
        if list(orders) == list(before):
            return
        others = {name: each for name, each in self._orders.items() if name != stage}
        self._orders = {**others, stage: orders} if orders else others
        paused = not any(each.playing for each in orders)
        if paused or [each.framing for each in orders] != [each.framing for each in before]:
            self._interrupt.set()
        self._wake.set()

    def picture(self, framing: Framing, frame: int) -> tuple[int, Pixels] | None:
        """The nearest frame that has been drawn, and its picture."""
        film = self._films.get(framing)
        nearest = film.nearest(frame) if film else None
        return None if film is None or nearest is None else (nearest, film.pictures[nearest])

    def performance(self, spool: Spool) -> Performance | None:
        """An ordered spool's performance, once it is loaded."""
        return self._performances.get(spool)

    def thumbnail(self, spool: Spool, size: Size) -> Pixels | None:
        """None while it is being drawn: ask again."""
        picture = self._thumbnails.get((spool, size))
        if picture is None and self.can_draw(spool) and (spool, size) not in list(self._queued):
            self._queued.append((spool, size))
            self._wake.set()
        return picture

    def can_draw(self, spool: Spool) -> bool:
        return self.trouble is None and spool not in self.faults

    def close(self) -> None:
        self._closed = True
        self._interrupt.set()
        self._wake.set()
        self._studio.close()
        self._thread.join(1)
        # A pass that began as the studio closed has started its process again.
        self._studio.close()

    def _run(self) -> None:
        while not self._closed:
            self._wake.clear()
            self._interrupt.clear()
            if chosen := self._choose():
                self._attempt(*chosen)
            else:
                self._wake.wait()

    def _attempt(self, spool: Spool, work: Callable[[], object]) -> None:
        try:
            with suppress(Cancelled):
                work()
        except WorkerDied as error:
            self._deaths += 1
            if self._deaths >= MAX_DEATHS:
                self.trouble = f"{error} It stopped {MAX_DEATHS} times running, so there are no pictures."
            elif self._deaths == 1 and not self._closed:
                self._on_trouble(error)
        except Exception as error:
            if isinstance(error, Missing) and spool in self._performances:
                self.trouble = str(error)
            else:
                self.faults[spool] = str(error) or type(error).__name__

    def _choose(self) -> tuple[Spool, Callable[[], object]] | None:
        """The most urgent piece of work, and the spool that it is for."""
        orders = [
            each for stage in self._orders.values() for each in stage if each.framing.spool not in self.faults
        ]
        for spool in (each.framing.spool for each in orders):
            if spool not in self._performances:
                return spool, partial(self._load, spool)
        unplanned = [each for each in orders if each.awaits and each.awaits.made is None]
        orders = [each for each in orders if not each.awaits]
        for each in unplanned:
            # The next move's can wait for this one's first picture.
            if each.awaits and (each.frame is not None or self.trouble or self._is_showing(orders)):
                return each.framing.spool, each.awaits.fulfil
        if self.trouble:
            return None
        films = [(self._film(each.framing), each) for each in orders]
        self._forget(keep=len(films))
        cost_s = sum(film.cost_s for film, order in films if order.frame is not None)
        wishes = [(*film.wanted(order, cost_s), film, order) for film, order in films]
        best = min(
            (wish for wish in wishes if wish[1]),
            key=lambda wish: (wish[0], wish[3].frame is None, wish[1][0]),
            default=None,
        )
        # A thumbnail is one frame, and a slow renderer always has more frames that are wanted soon.
        if self._queued and (best is None or best[0] is not Urgency.NOW):
            spool, size = self._queued.popleft()
            return spool, partial(self._draw_thumbnail, spool, size)
        return best and (best[2].framing.spool, partial(self._draw, best[2], best[1], best[0]))

    def _is_showing(self, orders: Sequence[Order]) -> bool:
        return all(self._film(each.framing).pictures for each in orders if each.frame is not None)

    def _film(self, framing: Framing) -> Film:
        if framing not in self._films:
            self._films[framing] = Film(framing, self._costs_s.get(framing.size, FIRST_COST_S))
        self._films.move_to_end(framing)
        return self._films[framing]

    def _forget(self, keep: int) -> None:
        """The films seen longest ago go first."""
        while len(self._films) > keep and (
            len(self._films) > KEPT_FILMS
            or sum(len(film.pictures) * film.frame_bytes for film in self._films.values()) > CACHE_BYTES
        ):
            self._films.popitem(last=False)

    def _load(self, spool: Spool) -> Performance:
        performance = self._performances.get(spool) or spool.load()
        if performance is None:
            raise DirectorError("This take has no clip.")
        self._performances[spool] = performance
        self._performances.move_to_end(spool)
        ordered = {each.framing.spool for stage in self._orders.values() for each in stage}
        for old in [each for each in self._performances if each not in ordered][:-KEPT_PERFORMANCES]:
            del self._performances[old]
        return performance

    def _draw(self, film: Film, frames: list[int], urgency: Urgency) -> None:
        framing, frames = film.framing, frames[: max(round(PASS_S / film.cost_s), 2)]
        # A first picture is always finished, or a dragged camera would never show one.
        cancel = None if urgency is Urgency.NOW else self._interrupt
        performance = self._load(framing.spool)
        marked = marker(performance, framing)
        pictures = self._studio.frames(performance, frames, framing.size, framing.view, cancel)
        times = []
        for picture, frame in zip(pictures, frames, strict=True):
            film.pictures[frame], self._deaths = marked(picture, frame), 0
            times.append(time.monotonic())
        if len(times) > 1:
            lately = (times[-1] - times[0]) / (len(times) - 1)
            film.cost_s = self._costs_s[framing.size] = (film.cost_s + lately) / 2

    def _draw_thumbnail(self, spool: Spool, size: Size) -> None:
        if (spool, size) not in self._thumbnails:
            self._thumbnails[spool, size] = self._studio.thumbnail(self._load(spool), size)
        while len(self._thumbnails) > KEPT_THUMBNAILS:
            self._thumbnails.popitem(last=False)
