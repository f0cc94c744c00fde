"""The desk's base class, with its panes and state. The presenter and the actions depend only on this."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from director.actions.doses import Doses
from director.desk.jobs import Jobs
from director.desk.selection import Selection
from director.desk.session import Session
from director.playback.playlist import Spool
from director.screens.theatre import Theatre
from director.widgets.attempts import Attempts
from director.widgets.cast import Cast
from director.widgets.guide import Guide
from director.widgets.key_bar import KeyBar
from director.widgets.record import Record
from director.widgets.scores import Scores
from director.widgets.stream import Stream
from director.widgets.title_bar import TitleBar
from director.widgets.turn_line import TurnLine


class DeskBase(Theatre[None]):
    def __init__(self, session: Session, jobs: Jobs, warm_up: Jobs, resting: Jobs, doses: Doses) -> None:
        """Three kinds of work can run at once.

        `jobs` runs what the user asked for, `warm_up` loads the model and the bodies, and `resting` poses
        the cast for a stage that has no take on it.
        """
        super().__init__(session)
        self.jobs, self.warm_up, self.resting, self.doses = jobs, warm_up, resting, doses
        self.selection = Selection(self.production)
        self.add_class("-on-stage")
        self.title_bar, self.guide, self.key_bar = TitleBar(), Guide(), KeyBar(session.settings)
        self.record, self.cast, self.scores = Record("record"), Cast("cast"), Scores(id="checks")
        self.stage, self.stream = self.new_stage(id="stage"), Stream(session.settings, "take")
        self.stage.directed = True
        self.turn_line = TurnLine()
        self.attempts = Attempts(
            session.projector, partial(Spool.of_take, self.production), session.graphics.blocks
        )

    def compose(self) -> ComposeResult:
        yield self.title_bar
        with Horizontal(id="panes"):
            with Vertical(id="main"):
                yield Horizontal(self.record, self.stage, id="upper")
                yield self.stream
            yield Vertical(self.cast, self.attempts, self.scores, id="side")
        yield from (self.guide, self.key_bar)
