"""The stage, which plays a playlist in real time, with subtitles and a timeline."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Static

from core.checks.report import Finding
from core.world.performance import Performance, Span
from director.playback.clock import Clock
from director.playback.film import Framing, Order, Pixels
from director.playback.inset import corner_at, inset_size, with_inset
from director.playback.loudspeaker import Loudspeaker
from director.playback.playlist import Playlist, Spool
from director.playback.projector import Projector
from director.terminal.graphics import Graphics
from director.text.cast_colours import CastColours
from director.text.labels import beat_name
from director.text.markup import plain
from director.widgets.cells import Cells
from director.widgets.real_pixels import RealPixels
from director.widgets.subtitles import Subtitles
from director.widgets.timeline import Moment, Timeline
from render.camera import TILT_RANGE_DEG, ZOOM_RANGE, View
from render.film.transitions import is_dissolving, with_transitions

TICK_S = 1 / 60
ORBIT_STEP_DEG = 20
DRAG_DEG_PER_CELL = 4
ZOOM_STEP = 1.3
Face = Literal["inset", "close-up", "none"]
NEXT_FACE: dict[Face, Face] = {"inset": "close-up", "close-up": "none", "none": "inset"}


class Stage(Vertical, can_focus=True):
    """Its methods named in `keys.PLAYER_KEYS` are those keys' commands."""

    BORDER_TITLE = "Stage"
    FOCUS_ON_CLICK = False
    """Orbiting or scrubbing leaves the arrows with the list or the slider that has them."""

    @dataclass
    class Reached(Message):
        """A playlist of several spools has moved to another one."""

        spool: Spool

    @dataclass
    class Touched(Message):
        """A person has moved its playhead or its camera."""

        stage: "Stage"

    def __init__(
        self,
        projector: Projector,
        graphics: Graphics,
        clock: Clock | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.playlist, self.clock, self.view = Playlist(), clock or Clock(), View()
        self.face_mode: Face = "inset"
        self.directed = False
        """Whether takes are seen through their shots, for as long as nobody moves the camera."""
        self.cast_colours = CastColours()
        self.loudspeaker: Loudspeaker | None = None
        self.painted: tuple[tuple[Framing, int], ...] = ()
        """Each film on view, and its frame."""
        self.picture = (
            RealPixels(graphics, "picture") if graphics.protocol else Cells(graphics.blocks, "picture")
        )
        self.subtitles, self.timeline = Subtitles(), Timeline()
        self._projector, self._notice, self._card = projector, Content(), Static(id="card")
        self._index, self._home = 0, View()
        self._examining = False
        self._outgoing: list[Order] = []
        """During a dissolve, the order for the last picture before the cut."""
        self._done_at: int | None = None
        self._ticker: Timer | None = None
        self.is_still = False
        """Whether it shows exactly the frame that it stands at, or all that it can."""

    def compose(self) -> ComposeResult:
        yield Container(self.picture, self._card, id="proscenium")
        yield from (self.subtitles, self.timeline)

    def on_mount(self) -> None:
        self._ticker = self.set_interval(TICK_S, self._tick)

    def show(self, playlist: Playlist, play: bool = True) -> None:
        self.playlist, self._index, self._notice = playlist, 0, Content()
        self.view, self._examining = replace(self.view, mark=None), False
        self.clock.load(playlist.frames, playlist.spools[0].fps if playlist.spools else self.clock.fps)
        if play and playlist.spools:
            self.clock.play()
        self.wake()

    def announce(self, notice: Content) -> None:
        """Words in place of a picture."""
        self.show(Playlist())
        self._notice = notice

    def set_up(self, **changes: Any) -> None:
        """Change fields of the view, so that resetting the camera keeps them."""
        self.view, self._home = replace(self.view, **changes), replace(self._home, **changes)
        self.wake()

    def point_out(self, finding: Finding) -> None:
        """Stop at a check's worst frame, with its part of the body marked."""
        take = self.playlist.spools[self._index].take if self.playlist.spools else None
        if take:
            self.clock.seek(self.playlist.starts[self._index] + finding.frame)
            self.face_mode = "none" if self.face_mode == "close-up" else self.face_mode
            self._examining = True
            self._look(mark=(finding.who or take.who, finding.bone) if finding.bone else None)

    def play_from(self, spool: int) -> None:
        self.clock.seek(self.playlist.starts[spool])
        self.play()

    def wake(self) -> None:
        self.is_still, self._done_at = False, None
        if self._ticker:
            self._ticker.resume()

    def rest(self) -> None:
        """Ask for no pictures until woken."""
        self._settle()
        self._projector.order(self, ())
        if self.loudspeaker:
            self.loudspeaker.silence()

    def _settle(self) -> None:
        self.is_still = True
        if self._ticker:
            self._ticker.pause()

    # Commands -------------------------------------------------------------------------------------

    def play(self) -> None:
        self.clock.toggle()
        self._touch()

    def step(self, by: int = 1) -> None:
        self.clock.seek(self.clock.frame + by)
        self._touch()

    def step_back(self) -> None:
        self.step(-1)

    def loop(self) -> None:
        self.clock.toggle_loop()
        self._touch()

    def orbit_left(self) -> None:
        self._look(orbit_deg=(self.view.orbit_deg - ORBIT_STEP_DEG) % 360)

    def orbit_right(self) -> None:
        self._look(orbit_deg=(self.view.orbit_deg + ORBIT_STEP_DEG) % 360)

    def zoom_in(self, by: float = ZOOM_STEP) -> None:
        self._look(zoom=round(min(max(self.view.zoom * by, ZOOM_RANGE[0]), ZOOM_RANGE[1]), 6))

    def zoom_out(self) -> None:
        self.zoom_in(1 / ZOOM_STEP)

    def reset_view(self) -> None:
        self.view, self._examining = self._home, False
        self._touch()

    def camera(self) -> None:
        self.directed = not self._is_directed
        self.reset_view()

    def face(self) -> None:
        self.face_mode = NEXT_FACE[self.face_mode]
        self._touch()

    @property
    def _is_directed(self) -> bool:
        return self.directed and self.view == self._home and not self._examining

    def _touch(self) -> None:
        self.wake()
        self.post_message(self.Touched(self))

    def _look(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self._touch()

    # Painting -------------------------------------------------------------------------------------

    def _tick(self) -> None:
        if not self.playlist.spools:
            self._say(self._notice)
            self.subtitles.show((), 0, self.cast_colours.colour)
            self.timeline.show(Moment())
            self.painted = ()
            self.rest()
            return
        if self.loudspeaker:
            self.loudspeaker.follow(self.playlist, self.clock)
        playing, at = self.clock.playing, self.clock.frame
        if playing and at == self._done_at:
            return
        index, frame = self.playlist.at(at)
        spool = self.playlist.spools[index]
        if index != self._index:
            self._index = index
            self.post_message(self.Reached(spool))
        orders = self._orders(spool, frame, playing)
        following = [
            each
            for later in self.playlist.spools[index + 1 : index + 2]
            for each in self._orders(later, None, playing)
        ]
        self._outgoing = self._dissolving_from(spool, frame)
        self._projector.order(self, orders + following + self._outgoing)
        is_planned = not any(each.awaits for each in orders)
        performance = self._projector.performance(spool)
        self._caption(spool, performance, frame)
        if not self._projector.can_draw(spool):
            self._say(plain(self._projector.faults.get(spool) or self._projector.trouble or "", "$muted"))
            exact = (performance is not None and is_planned) or spool in self._projector.faults
        else:
            exact = (
                self._paint([each.framing for each in orders], frame, at) if is_planned else self._wait(at)
            )
        self._done_at = at if exact else None
        if exact and not playing:
            self._settle()

    def _orders(self, spool: Spool, frame: int | None, playing: bool) -> list[Order]:
        plan = spool.plan if self._is_directed else None
        view = replace(self.view, shots=plan.made or ()) if plan else self.view
        awaits = plan if plan and plan.made is None else None
        return [Order(each, frame, playing, awaits) for each in self._framings(spool, view)]

    def _as_shown(self, spool: Spool) -> Performance | None:
        """With its fades and its dissolve. There are none for someone who has taken over the camera."""
        performance = self._projector.performance(spool)
        if not (performance and spool.transitions) or self._examining or self.view != self._home:
            return None
        return replace(performance, fades_out=spool.transitions.fades_out)

    def _dissolving_from(self, spool: Spool, frame: int) -> list[Order]:
        move, earlier = self._as_shown(spool), spool.transitions and spool.transitions.outgoing
        if not (move and earlier and is_dissolving(move, frame) and self._projector.can_draw(earlier)):
            return []
        return self._orders(earlier, earlier.frames - 1, playing=False)[:1]

    def _outgoing_picture(self) -> Pixels | None:
        for order in self._outgoing:
            spool = order.framing.spool
            if found := None if order.awaits else self._projector.picture(order.framing, spool.frames - 1):
                return found[1] * (not (spool.transitions and spool.transitions.fades_out))
        return None

    def _framings(self, spool: Spool, view: View) -> list[Framing]:
        size = self.picture.pixels
        if min(size) < 2:
            return []
        if self.face_mode == "close-up":
            return [Framing(spool, size, replace(self.view, kind="face"))]
        inset = inset_size(size, view) if self.face_mode == "inset" else None
        if inset is None:
            return [Framing(spool, size, view)]
        beside = replace(view, clear_right=(inset[0] + 1) / size[0])
        return [Framing(spool, size, beside), Framing(spool, inset, replace(self._home, kind="face"))]

    def _paint(self, framings: list[Framing], frame: int, at: int) -> bool:
        """Whether the picture is now that of this very frame."""
        found = [each for framing in framings if (each := self._projector.picture(framing, frame))]
        outgoing = self._outgoing_picture()
        if len(found) < len(framings) or (self._outgoing and outgoing is None):
            return self._wait(at)
        painted = tuple(zip(framings, (number for number, _ in found), strict=True))
        if found and painted != self.painted:
            if not self.picture.ready:
                return False
            self.painted = painted
            (number, picture), performance = found[0], self._projector.performance(framings[0].spool)
            if performance and len(found) > 1:
                corner = corner_at(performance, framings[0], framings[1].size, number)
                picture = with_inset(picture, found[1][1], corner) if corner else picture
            move = self._as_shown(framings[0].spool)
            self.picture.show(with_transitions(picture, move, number, outgoing) if move else picture)
        self._say(None)
        return all(number == frame for _, number in painted)

    def _wait(self, at: int) -> bool:
        self.clock.wait_at(at)
        if not self.painted:
            self._say(Content.styled("Setting the stage…", "$faint"))
        return False

    def _say(self, words: Content | None) -> None:
        self.set_class(words is not None, "-dark")
        if words is not None and words != self._card.content:
            self._card.update(words)

    def _caption(self, spool: Spool, performance: Performance | None, frame: int) -> None:
        colour = self.cast_colours.colour if spool.take else CastColours().colour
        self.subtitles.show(performance.lines if performance else (), frame / spool.fps, colour)
        spans = _named(performance.spans, spool) if performance and spool.take else ()
        shots = spool.plan.made or () if spool.plan and self._is_directed else ()
        self.timeline.show(
            Moment(frame, spool.frames, spool.fps, self.clock.playing, self.clock.looping, spans, shots)
        )

    # Events ---------------------------------------------------------------------------------------

    def on_timeline_scrubbed(self, event: Timeline.Scrubbed) -> None:
        self.clock.seek(self.playlist.starts[self._index] + event.frame)
        self._touch()

    def on_timeline_toggled(self) -> None:
        self.play()

    def on_resize(self) -> None:
        self.call_after_refresh(self.wake)

    def on_unmount(self) -> None:
        self.rest()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self.picture.region.contains(event.screen_x, event.screen_y):
            tilt = self.view.tilt_deg + event.delta_y * DRAG_DEG_PER_CELL
            orbit = self.view.orbit_deg - event.delta_x * DRAG_DEG_PER_CELL
            self._look(orbit_deg=orbit % 360, tilt_deg=min(max(tilt, -8), TILT_RANGE_DEG[1]))

    def on_mouse_scroll_up(self) -> None:
        self.zoom_in()

    def on_mouse_scroll_down(self) -> None:
        self.zoom_out()


def _named(spans: tuple[Span, ...], spool: Spool) -> tuple[Span, ...]:
    program = spool.take.program if spool.take else None
    names = {beat.id: beat_name(beat) for beat in program.beats} if program else {}
    return tuple(replace(span, verb=names.get(span.beat, span.verb)) for span in spans)
