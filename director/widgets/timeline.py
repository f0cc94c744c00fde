"""A move's timeline: a draggable playhead, the camera cuts on its track, and the beats below."""

from dataclasses import dataclass
from itertools import groupby

from textual import events
from textual.content import Content
from textual.message import Message

from core.world.performance import Span
from director.text.markup import fitted, one_line
from director.widgets.rows import Rows
from render.shots import Shot
from render.shots.captions import WORDS

LABEL_CELLS = 9
END_CELLS = 9
_BRIEF = {kind: words[:3] for kind, words in WORDS.items()} | {
    "over_shoulder": "over",
    "close_up": "close",
    "wide": "wide",
}
_BEAT_STYLES = ("$text on $secondary 28%", "$text on $secondary 14%")


@dataclass(frozen=True)
class Moment:
    frame: int = 0
    frames: int = 1
    fps: int = 24
    playing: bool = False
    looping: bool = False
    spans: tuple[Span, ...] = ()
    """Each with the name to show as its verb."""
    shots: tuple[Shot, ...] = ()


def lanes(spans: tuple[Span, ...], count: int) -> list[list[Span]]:
    """Beats that overlap go on different lanes, while there are any; then on the one that frees first."""
    if count == 1:
        # A face usually lasts the whole move, and would hide what the body does.
        spans = tuple(each for each in spans if each.verb != "express") or spans
    placed: list[list[Span]] = [[] for _ in range(count)]
    for span in sorted(spans, key=lambda each: each.start) if count else ():
        ends = [max(lane[-1].end if lane else 0, span.start) for lane in placed]
        placed[ends.index(min(ends))].append(span)
    return placed


class Timeline(Rows):
    @dataclass
    class Scrubbed(Message):
        frame: int

    class Toggled(Message):
        """The play sign was clicked."""

    moment = Moment()

    def show(self, moment: Moment) -> None:
        if moment != self.moment:
            before, transport, self.moment = self.moment, self._transport(), moment
            if (moment.spans, moment.frames) != (before.spans, before.frames):
                self.refresh()
            elif self._transport() != transport:
                self.refresh(self.size.region._replace(height=1))

    @property
    def _track(self) -> int:
        return max(self.size.width - LABEL_CELLS - END_CELLS, 2)

    def rows(self, width: int) -> list[Content]:
        beats = lanes(self.moment.spans, self.size.height - 1)
        labels = ["  beats" if self.moment.spans else ""] + [""] * len(beats)
        return [
            self._transport(),
            *(
                fitted(Content.styled(label, "$faint"), LABEL_CELLS) + self._lane(lane, number)
                for number, (label, lane) in enumerate(zip(labels, beats, strict=False))
            ),
        ]

    def _transport(self) -> Content:
        now = self.moment
        done = round(now.frame / max(now.frames - 1, 1) * (self._track - 1))
        # Paused in the middle, the frame's number is what a key or a check is written in.
        stepping = not now.playing and 0 < now.frame < now.frames - 1
        place = f"f {now.frame}" if stepping else f"{(now.frame + bool(now.frame)) / now.fps:.1f} s"
        return Content.assemble(
            fitted(Content.assemble(("▶ " if now.playing else "‖ ", "bold $primary"), place), LABEL_CELLS),
            self._cuts(done),
            (f" {now.frames / now.fps:.1f} s", "$muted"),
            (" ↻" if now.looping else "", "bold $primary"),
        )

    def _cuts(self, done: int) -> Content:
        """The track, with a tick at each cut and as much of each shot's name as there is room for."""
        cells = [("━", "$primary")] * done + [("─", "$rule")] * (self._track - done)
        scale = (self._track - 1) / max(self.moment.frames - 1, 1)
        for shot in self.moment.shots:
            start, end = round(shot.first * scale), min(round(shot.end * scale), self._track)
            name = next(
                (each for each in (WORDS[shot.kind], _BRIEF[shot.kind]) if len(each) + 3 < end - start), ""
            )
            style = "$text" if shot.first <= self.moment.frame < shot.end else "$muted"
            cells[start + 2 : start + 2 + len(name)] = [(letter, style) for letter in name.lower()]
            if not shot.continues:
                cells[start] = ("┃", "$text")
        cells[done] = ("●", "$primary")
        return Content.assemble(
            *(
                ("".join(sign for sign, _ in run), style)
                for style, run in groupby(cells, lambda cell: cell[1])
            )
        )

    def _lane(self, spans: list[Span], number: int) -> Content:
        row, scale = Content(), self._track / self.moment.frames
        for index, span in enumerate(spans, start=number):
            start = max(round(span.start * scale), row.cell_length)
            end = min(max(round(span.end * scale), start + 1), self._track)
            if end > start:
                bar = (Content.styled("▏", "$secondary") + one_line(span.verb)).truncate(
                    end - start, pad=True
                )
                row = row.pad_right(start - row.cell_length) + bar.stylize_before(_BEAT_STYLES[index % 2])
        return row

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x < LABEL_CELLS - 1:
            self.post_message(self.Toggled())
        else:
            self.capture_mouse()
            self._scrub(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, x: int) -> None:
        share = min(max((x - LABEL_CELLS) / (self._track - 1), 0), 1)
        self.post_message(self.Scrubbed(round(share * (self.moment.frames - 1))))
