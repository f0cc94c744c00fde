"""The desk: it lays out the panes, gives them their values, and hands each key to its group of actions."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.events import Resize

from core.errors import Cancelled, DirectorError
from core.examples import find_example
from core.scene import events
from core.scene.events import Event, Job
from director.actions.casting import Casting
from director.actions.directing import Directing
from director.actions.doses import Doses
from director.actions.editing import Editing
from director.actions.errands import Errands
from director.actions.finding import Finding
from director.actions.group import Hint
from director.actions.revising import Revising
from director.actions.viewing import Viewing
from director.actions.warming import Warming
from director.jobs import Jobs, Work
from director.keys import DESK_KEYS, PLAYER_KEYS, bindings
from director.notices import complain, tell
from director.playback.reel import Spool
from director.presenter import Presenter
from director.screens.theatre import Theatre
from director.session import Session
from director.widgets.attempts import Attempts
from director.widgets.cast import Cast, Nameplate
from director.widgets.guide import Guide
from director.widgets.key_bar import KeyBar
from director.widgets.record import Record
from director.widgets.scores import Scores
from director.widgets.sliders import DoseSlider, NeuronSlider
from director.widgets.stage import Stage
from director.widgets.stream import Stream
from director.widgets.title_bar import TitleBar
from director.widgets.turn_line import TurnLine

STOP_WAIT_S = 1.0
Result = TypeVar("Result")


class Desk(Theatre[None]):
    AUTO_FOCUS = "Stage"
    BINDINGS: ClassVar[list[BindingType]] = bindings(*DESK_KEYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_class("-on-stage")
        self.title_bar, self.guide, self.key_bar = TitleBar(), Guide(), KeyBar(session.settings)
        self.record, self.cast, self.scores = Record("record"), Cast("cast"), Scores(id="checks")
        self.stage, self.stream = self.new_stage(id="stage"), Stream("take")
        self.stage.directed = True
        self.turn_line = TurnLine()
        self.attempts = Attempts(session.projector, partial(Spool.of_take, self.production))
        self.jobs = Jobs(self, self._hear, self._end)
        self.doses = Doses(self)
        self.warming, self.viewing, self.presenter = Warming(self), Viewing(self), Presenter(self)
        self.directing, self.casting, self.revising = Directing(self), Casting(self), Revising(self)
        self._groups = (
            self.directing,
            self.casting,
            self.revising,
            self.viewing,
            Editing(self),
            Errands(self),
            Finding(self),
        )

    def compose(self) -> ComposeResult:
        yield self.title_bar
        with Horizontal(id="panes"):
            with Vertical(id="main"):
                yield Horizontal(self.record, self.stage, id="upper")
                yield self.stream
            yield Vertical(self.cast, self.attempts, self.scores, id="side")
        yield from (self.guide, self.key_bar)

    async def on_mount(self) -> None:
        await self.stage.mount(self.turn_line)
        self.reload(play=False)
        self.warming.begin()

    def on_unmount(self) -> None:
        self.doses.flush()
        self.warming.jobs.stop()
        self.viewing.resting.stop()
        self.jobs.stop(STOP_WAIT_S)

    def on_resize(self, event: Resize) -> None:
        self.call_later(self.presenter.show_state)

    # Doing ------------------------------------------------------------------------------------------

    def action_do(self, name: str) -> None:
        owner = (
            self.stage if name in PLAYER_KEYS else next(each for each in self._groups if hasattr(each, name))
        )
        self.attempt(getattr(owner, name))

    def attempt(self, deed: Callable[..., object], *args: object) -> None:
        """Do something that may be refused, and say why if it is."""
        try:
            deed(*args)
        except Hint as hint:
            tell(self.app, str(hint))
        except (DirectorError, OSError) as error:
            complain(self.app, error)
            self.presenter.show_cast()

    def start(
        self,
        label: str,
        job: Work[Job[Result]],
        then: Callable[[Result], object] | None = None,
        *,
        needs_model: bool = True,
    ) -> None:
        self.directing.require_free()
        if needs_model and self.production.needs_consent:
            self.warming.ask_consent()
            return
        self.doses.flush()
        self.app.clear_notifications()
        finished = then and (lambda result: self.attempt(then, result))
        self.jobs.start(label, job, finished, after=self.warming.jobs if needs_model else None)
        self.presenter.show_state()

    def reload(self, play: bool = True) -> None:
        """Show the scene as it now is."""
        self.attempt(self.viewing.reload, play)

    def _hear(self, event: Event) -> None:
        self.stream.hear(event)
        if isinstance(event, events.Kept):
            self.attempt(self.viewing.notice, event.take)
        elif isinstance(event, events.Accepted | events.Committed):
            self.reload()
        elif not isinstance(event, events.Token):
            self.presenter.show_state()

    def _end(self, error: Exception | None) -> None:
        self.stream.hear(None)
        self.reload()
        if isinstance(error, Cancelled):
            tell(self.app, "Stopped. Nothing was lost.")
        elif error:
            complain(self.app, error)

    # The widgets' messages --------------------------------------------------------------------------

    def on_record_visited(self, event: Record.Visited) -> None:
        self.attempt(self.viewing.visit, event.take)

    def on_record_chosen(self, event: Record.Chosen) -> None:
        self.attempt(self.viewing.visit, event.take)
        self.revising.offer(event.take)

    def on_record_earlier_asked(self) -> None:
        self.attempt(self.viewing.read_earlier)

    def on_turn_line_chosen(self, event: TurnLine.Chosen) -> None:
        self.attempt(self.viewing.jump_to, event.take)

    def on_stage_reached(self, event: Stage.Reached) -> None:
        self.attempt(self.viewing.follow, event.spool.take)

    def action_act_out(self, name: str) -> None:
        job = partial(find_example(name).act_out, self.production)
        self.start("Acting the scene out", job, lambda _: self.viewing.play_scene(), needs_model=False)

    def action_visit(self, number: int) -> None:
        self.attempt(lambda: self.viewing.visit(self.production.take(number)))

    def on_attempts_chosen(self, event: Attempts.Chosen) -> None:
        self.action_visit(event.take.id)

    def on_scores_chosen(self, event: Scores.Chosen) -> None:
        if self.has_class("-small"):
            self.viewing.show_stage()

    def on_neuron_slider_changed(self, event: NeuronSlider.Changed) -> None:
        self.attempt(self.casting.steer, event.slot, event.persona)

    def on_neuron_slider_search_asked(self, event: NeuronSlider.SearchAsked) -> None:
        self.attempt(self.casting.persona, event.slot)

    def on_dose_slider_changed(self, event: DoseSlider.Changed) -> None:
        self.attempt(self.casting.set_dose, event.slot, event.dose)

    def on_nameplate_clicked(self, event: Nameplate.Clicked) -> None:
        self.attempt(self.casting.character, event.who)

    def on_descendant_focus(self) -> None:
        self.presenter.show_state()
