"""The desk, the app's main screen. It routes keys, widget messages and job events to the actions."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.events import Resize

from core.base.errors import Cancelled
from core.examples import find_example
from core.models.messages.requests import Token
from core.scene.record import events
from core.scene.record.events import Event
from director.actions.casting import Casting
from director.actions.directing import Directing
from director.actions.doses import Doses
from director.actions.editing import Editing
from director.actions.find_persona import FindPersona
from director.actions.revising import Revising
from director.actions.scene_menu import SceneMenu
from director.actions.scripting import Scripting
from director.actions.viewing import Viewing
from director.actions.warm_up import WarmUp
from director.config.keys import DESK_KEYS, PLAYER_KEYS, bindings
from director.desk.jobs import Jobs
from director.desk.notices import complain, tell
from director.desk.presenter import Presenter
from director.desk.session import Session
from director.screens.desk_base import DeskBase
from director.widgets.attempts import Attempts
from director.widgets.cast import Nameplate
from director.widgets.record import Record
from director.widgets.scores import Scores
from director.widgets.sliders import DoseSlider, NeuronSlider
from director.widgets.stage import Stage
from director.widgets.turn_line import TurnLine

STOP_WAIT_S = 1.0


class Desk(DeskBase):
    AUTO_FOCUS = "Stage"
    BINDINGS: ClassVar[list[BindingType]] = bindings(*DESK_KEYS)

    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            jobs=Jobs(self, self._hear, self._end),
            warm_up=Jobs(self, self._hear_progress, lambda error: self.warming.ended(error)),
            resting=Jobs(self, self._hear_progress, lambda error: self.viewing.rested(error)),
            doses=Doses(self, session.production, self._refuse_dose),
        )
        self.presenter = Presenter(self)
        self.viewing, self.warming = Viewing(self, self.presenter), WarmUp(self, self.presenter)
        self.attempt = self.viewing.attempt
        shared = self.viewing, self.warming
        self.directing, self.casting, self.revising = Directing(*shared), Casting(*shared), Revising(*shared)
        self._groups = (
            self.directing,
            self.casting,
            self.revising,
            self.viewing,
            Editing(*shared, self.revising),
            SceneMenu(*shared),
            Scripting(*shared),
            FindPersona(*shared, self.casting),
        )

    async def on_mount(self) -> None:
        await self.stage.mount(self.turn_line)
        self.attempt(self.viewing.reload, False)
        self.warming.begin()

    def on_unmount(self) -> None:
        self.doses.flush()
        self.warm_up.stop()
        self.resting.stop()
        self.jobs.stop(STOP_WAIT_S)

    def on_resize(self, event: Resize) -> None:
        self.call_later(self.presenter.show_state)

    # Doing ------------------------------------------------------------------------------------------

    def action_do(self, name: str) -> None:
        owner = (
            self.stage if name in PLAYER_KEYS else next(each for each in self._groups if hasattr(each, name))
        )
        self.attempt(getattr(owner, name))

    def _hear(self, event: Event) -> None:
        self.stream.hear(event)
        if isinstance(event, events.Kept):
            self.attempt(self.viewing.notice, event.take)
        elif isinstance(event, events.Accepted | events.Committed):
            self.attempt(self.viewing.reload)
        elif not isinstance(event, Token):
            self.presenter.show_state()

    def _end(self, error: Exception | None) -> None:
        self.stream.hear(None)
        self.attempt(self.viewing.reload)
        if isinstance(error, Cancelled):
            tell(self.app, "Stopped. Nothing was lost.")
        elif error:
            complain(self.app, error)

    def _hear_progress(self, event: Event) -> None:
        self.presenter.show_state()

    def _refuse_dose(self, error: Exception) -> None:
        complain(self.app, error)
        self.presenter.show_cast()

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
        self.directing.start(
            "Acting the scene out", job, lambda _: self.viewing.play_scene(), needs_model=False
        )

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
        self.viewing.follow_focus()
        self.presenter.show_state()
