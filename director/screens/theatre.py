"""The base classes of the screens that have their own stages for playback."""

from collections.abc import Sequence
from typing import TypeVar

from textual import events

from core.base.errors import DirectorError
from director.config.keys import PLAYER_KEYS
from director.desk.jobs import Jobs
from director.desk.notices import complain
from director.desk.session import Session
from director.playback.clock import Clock
from director.playback.projector import Projector
from director.screens.leaving import LeftOnce
from director.terminal.graphics import Graphics
from director.widgets.scores import Scores
from director.widgets.stage import Stage

FULL_SIZE = (110, 32)
"""With fewer columns or rows than this, a screen has the class `-small`, and the desk's panes become tabs."""
Answer = TypeVar("Answer")


class Playhouse(LeftOnce[Answer]):
    """A key runs the method of its name: the stages' for a player's key, and else the screen's."""

    def __init__(self, projector: Projector, graphics: Graphics) -> None:
        super().__init__()
        self._projector, self._graphics = projector, graphics
        self.stages: Sequence[Stage] = ()

    def new_stage(self, clock: Clock | None = None, id: str | None = None) -> Stage:
        self.stages = [*self.stages, stage := Stage(self._projector, self._graphics, clock, id)]
        return stage

    def new_jobs(self) -> Jobs:
        """For work that reports nothing but its result or its error."""
        return Jobs(self, lambda _: None, lambda error: complain(self.app, error) if error else None)

    def action_do(self, name: str) -> None:
        try:
            getattr(self.stages[0] if name in PLAYER_KEYS else self, name)()
        except (DirectorError, OSError) as error:
            complain(self.app, error)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < FULL_SIZE[0] or event.size.height < FULL_SIZE[1], "-small")

    def on_screen_suspend(self) -> None:
        for stage in self.stages:
            stage.rest()

    def on_screen_resume(self) -> None:
        for stage in self.stages:
            stage.wake()


class Theatre(Playhouse[Answer]):
    """One with a scene."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.projector, session.graphics)
        self.session, self.production = session, session.production

    def new_stage(self, clock: Clock | None = None, id: str | None = None) -> Stage:
        stage = super().new_stage(clock, id)
        stage.cast_colours = self.session.cast_colours
        # Stages that share a clock show two takes at once, which can't both be heard.
        stage.loudspeaker = None if clock else self.session.loudspeaker
        return stage

    def on_scores_chosen(self, event: Scores.Chosen) -> None:
        self.stages[0].point_out(event.finding)
