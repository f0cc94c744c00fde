"""What is on show: which take, which turns of the record, and which pane."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from core.errors import Cancelled
from core.motion.performance import Performance
from core.scene.scene import Turn
from core.scene.take import Take
from director.actions.group import Group, Hint
from director.jobs import Jobs
from director.notices import explain
from director.playback.reel import Reel, Spool
from director.screens.picker import Pick, Picker
from director.text import one_line, plain

if TYPE_CHECKING:
    from director.screens.desk import Desk

TURNS_READ = 8
"""The record is read this many turns at a time, so that a long scene opens as fast as a short one."""
AUTO = "auto"
SHOT_PICKS = {
    AUTO: ("a", "Leave it to the camera"),
    "wide": ("w", "Wide: everyone, from head to foot"),
    "two_shot": ("t", "Two-shot: both speakers"),
    "over_shoulder": ("o", "Over the listener's shoulder"),
    "medium": ("m", "Medium: from the waist up"),
    "close_up": ("c", "Close-up: the face"),
    "reaction": ("r", "Reaction: the listener's face"),
    "insert": ("i", "Insert: the hand, or what it handles"),
}
"""Each choice's key, and its words."""
PANES = ("stage", "record", "cast", "checks")


class Viewing(Group):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.visiting: Take | None = None
        """A take chosen in place of the latest."""
        self.turns: list[Turn] = []
        """The last few, and then the open one."""
        self.whole: Sequence[Take] = ()
        """Every move, while the whole scene is on the stage."""
        self.pane = "stage"
        self.resting = Jobs(desk, lambda _: self.desk.presenter.show_state(), self._rested)
        self._count = TURNS_READ
        self._staged: object = None

    @property
    def moves(self) -> list[Take]:
        return [take for turn in self.turns for take in turn.moves]

    @property
    def shown(self) -> Take | None:
        return self.visiting or self.scene.take or next(reversed(self.moves), None)

    def is_in_scene(self, take: Take) -> bool:
        return any(each.id == take.id for each in (*self.moves, *self.whole))

    def reload(self, play: bool = True) -> None:
        self.turns = [*self.production.turns(last=self._count), self.scene.turn]
        if self.visiting:
            self.visiting = self.production.take(self.visiting.id)
        self.desk.presenter.show_scene()
        self._present(play)

    def reload_open_turn(self) -> None:
        self.turns[-1] = self.scene.turn
        self.desk.presenter.show_scene()
        self._present()

    def reset(self) -> None:
        """After a change to the record: show its end."""
        self.visiting, self.whole = None, ()
        self.reload()

    def notice(self, take: Take) -> None:
        """A job has kept a take."""
        if self.scene.take and self.scene.take.id == take.id:
            self.visiting, self.whole = None, ()
            self._present()

    def visit(self, take: Take | None) -> None:
        under_review = take and self.scene.take and take.id == self.scene.take.id
        self.visiting, self.whole = None if under_review else take, ()
        self._present()

    def come_back(self) -> None:
        if self.visiting:
            self.visit(None)
        self.show_stage()

    def back_out(self) -> bool:
        """Whether there was anything to back out of."""
        away = self.visiting or self.desk.has_class("-filled") or not self.desk.stage.has_focus
        self.desk.remove_class("-filled")
        self.come_back()
        return bool(away)

    def read_earlier(self) -> None:
        first = next(iter(self.moves), None)
        self._count += TURNS_READ
        self.visiting = first
        self.reload()

    # The stage --------------------------------------------------------------------------------------

    def _present(self, play: bool = True) -> None:
        self.desk.presenter.show_take()
        if self.whole:
            return
        take, cast = self.shown, [(each.id, each.look) for each in self.scene.cast]
        # Someone who has joined since the last move is seen only in a picture of everyone at rest.
        arrived = not (self.visiting or self.scene.take) and self._cast_changed()
        staged = cast if take is None or arrived else take.id
        if staged == self._staged:
            return
        self._staged = staged
        if take is None or arrived:
            self._show_rest()
        elif take.playable:
            self.desk.stage.show(self.desk.session.reel(take), play)
        else:
            self.desk.stage.announce(
                plain("This program never compiled.\n\n" + "\n".join(take.reasons), "$error")
            )

    def _cast_changed(self) -> bool:
        for entry in (each for turn in reversed(self.turns) for each in reversed(turn.entries)):
            if isinstance(entry, Take) or entry.kind in ("joins", "recast"):
                return not isinstance(entry, Take)
        return False

    def _show_rest(self) -> None:
        staged = self._staged

        def show(performance: Performance) -> None:
            if self._staged == staged:
                self.desk.stage.show(Reel([Spool.of_performance(performance)]), play=False)
            elif isinstance(self._staged, list):
                self._show_rest()

        self.desk.stage.announce(Content.styled("Setting the stage…", "$faint"))
        if not self.resting.label:
            self.resting.start("Setting the stage", self.production.at_rest, show)

    def _rested(self, error: Exception | None) -> None:
        if error and not isinstance(error, Cancelled) and not self.desk.stage.reel.spools:
            self.desk.stage.announce(plain(explain(error), "$error"))

    def play_scene(self) -> None:
        if not self.moves:
            raise Hint("There is no scene to play until a take has been accepted.")
        if self.turns[0].number == 1:
            self._play(self.turns)
        else:
            self.require_free()
            self.desk.jobs.call(
                "Reading the scene", lambda _: [*self.production.turns(), self.scene.turn], self._play
            )

    def _play(self, turns: Sequence[Turn]) -> None:
        self.whole = [take for turn in turns for take in turn.moves if take.playable]
        self._staged = None
        self.desk.stage.show(self.desk.session.reel(*self.whole))
        self.follow(self.whole[0])
        self.show_stage()

    def follow(self, take: Take | None) -> None:
        """The whole scene has come to another move."""
        if self.whole:
            self.visiting = take
            self.desk.presenter.show_take()

    def jump_to(self, take: Take) -> None:
        if self.whole:
            self.desk.stage.play_from([each.id for each in self.whole].index(take.id))
        else:
            self.visit(take)

    def shot(self) -> None:
        take = self.require_take()
        if not take.playable:
            raise Hint("This take never compiled, so there is nothing to film.")
        picks = [
            Pick(kind, one_line(key.ljust(3), "bold $primary") + Content(words), key)
            for kind, (key, words) in SHOT_PICKS.items()
        ]
        title = f"The shot for {self.scene.names[take.who]}'s move"
        picker = Picker(title, picks, at=self.production.shot(take) or AUTO)
        self.ask(picker, lambda kind: self._film(take, None if kind == AUTO else kind))

    def _film(self, take: Take, kind: str | None) -> None:
        stage = self.desk.stage
        self.desk.session.coverage.choose(take, kind)
        stage.directed = True
        stage.reset_view()
        if self.whole:
            stage.show(self.desk.session.reel(*self.whole), play=False)
            self.jump_to(take)
        else:
            self._staged = take.id
            stage.show(self.desk.session.reel(take))
        self.show_stage()

    # Panes ------------------------------------------------------------------------------------------

    def _turn_to(self, pane: str) -> None:
        if pane != self.pane:
            self.pane = pane
            self.desk.remove_class("-filled", *(f"-on-{each}" for each in PANES)).add_class(f"-on-{pane}")
            self.desk.presenter.show_state()

    def show_stage(self) -> None:
        self._turn_to("stage")
        self.desk.stage.focus()

    def show_record(self) -> None:
        self._turn_to("record")
        self.desk.record.enter()

    def show_cast(self) -> None:
        self._turn_to("cast")
        self.desk.cast.enter()

    def show_checks(self) -> None:
        self._turn_to("checks")
        self.desk.scores.focus()

    def fill(self) -> None:
        self.show_stage()
        self.desk.toggle_class("-filled")
        self.desk.presenter.show_state()
