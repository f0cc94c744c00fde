"""The actions that select a take or a turn and play it on the stage."""

from collections.abc import Sequence
from itertools import takewhile

from textual.content import Content
from textual.widget import Widget

from core.base.errors import Cancelled
from core.scene.record.scene import Note, Turn
from core.scene.record.take import Take
from core.world.performance import Performance
from director.actions.base import Group, Hint
from director.desk.notices import explain
from director.desk.presenter import Presenter
from director.desk.selection import PANES
from director.playback.playlist import Playlist, Spool
from director.screens.desk_base import DeskBase
from director.screens.picker import Pick, Picker
from director.text.markup import plain

TURNS_READ = 8
"""The record is read this many turns at a time, so that a long scene opens as fast as a short one."""
AUTO = "auto"
SHOT_PICKS = {
    AUTO: "Automatic: leave it to the camera",
    "wide": "Wide: everyone, from head to foot",
    "two_shot": "Two-shot: both speakers",
    "over_shoulder": "Over the listener's shoulder",
    "medium": "Medium: from the waist up",
    "close_up": "Close-up: the face",
    "reaction": "Reaction: the listener's face",
    "insert": "Insert: the hand, or what it handles",
}


class Viewing(Group):
    def __init__(self, desk: DeskBase, presenter: Presenter) -> None:
        super().__init__(desk, presenter)
        self._count = TURNS_READ
        self._staged: object = None
        self._before_filling: tuple[str, Widget | None] = ("stage", None)

    def reload(self, play: bool = True) -> None:
        self.selection.turns = [*self.production.turns(last=self._count), self.scene.turn]
        if self.selection.visiting:
            self.selection.visiting = self.production.take(self.selection.visiting.id)
        self.presenter.show_scene()
        self._present(play)

    def reload_open_turn(self) -> None:
        self.selection.turns[-1] = self.scene.turn
        self.presenter.show_scene()
        self._present()

    def reset(self) -> None:
        """After a change to the record: show its end."""
        self.selection.visiting, self.selection.whole = None, ()
        self.reload()

    def notice(self, take: Take) -> None:
        """A job has kept a take."""
        if self.scene.take and self.scene.take.id == take.id:
            self.selection.visiting, self.selection.whole = None, ()
            self._present()

    def visit(self, take: Take | None) -> None:
        under_review = take and self.scene.take and take.id == self.scene.take.id
        self.selection.visiting, self.selection.whole = None if under_review else take, ()
        self._present()

    def come_back(self) -> None:
        if self.selection.visiting:
            self.visit(None)
        self.show_stage()

    def back_out(self) -> bool:
        """Whether there was anything to back out of."""
        away = self.selection.visiting or self.desk.has_class("-filled") or not self.desk.stage.has_focus
        self.desk.remove_class("-filled")
        self.come_back()
        return bool(away)

    def read_earlier(self) -> None:
        first = next(iter(self.selection.moves), None)
        self._count += TURNS_READ
        self.selection.visiting = first
        self.reload()

    # The stage --------------------------------------------------------------------------------------

    def _present(self, play: bool = True) -> None:
        self.presenter.show_take()
        if self.selection.whole:
            return
        take, cast = self.selection.shown, [(each.id, each.look) for each in self.scene.cast]
        # A new place, or someone who has joined since the last move, is seen only with everyone at rest.
        changes = [] if self.selection.visiting or self.scene.take else self._changes()
        arrived = bool(changes)
        staged = [*cast, *changes] if take is None or arrived else (take.id, self.production.fades_out(take))
        if staged == self._staged:
            return
        self._staged = staged
        if take is None or arrived:
            self._show_rest()
        elif take.playable:
            self.desk.stage.show(self.desk.session.playlist(take), play)
        else:
            self.desk.stage.announce(
                plain("This program never compiled.\n\n" + "\n".join(take.reasons), "$error")
            )

    def _changes(self) -> list[Note]:
        """The cuts and the changes of cast since the last move."""
        entries = (each for turn in reversed(self.selection.turns) for each in reversed(turn.entries))
        since = takewhile(lambda each: isinstance(each, Note), entries)
        return [each for each in since if isinstance(each, Note) and each.kind in ("joins", "recast", "cut")]

    def _show_rest(self) -> None:
        staged = self._staged

        def show(performance: Performance) -> None:
            if self._staged == staged:
                self.desk.stage.show(Playlist([Spool.of_performance(performance)]), play=False)
            elif isinstance(self._staged, list):
                self._show_rest()

        self.desk.stage.announce(Content.styled("Setting the stage…", "$faint"))
        if not self.desk.resting.label:
            self.desk.resting.start("Setting the stage", self.production.at_rest, show)

    def rested(self, error: Exception | None) -> None:
        if error and not isinstance(error, Cancelled) and not self.desk.stage.playlist.spools:
            self.desk.stage.announce(plain(explain(error), "$error"))

    def play_scene(self) -> None:
        if not self.selection.moves:
            raise Hint("There is no scene to play until a take has been accepted.")
        if self.selection.turns[0].number == 1:
            self._play(self.selection.turns)
        else:
            self.require_free()
            self.desk.jobs.call(
                "Reading the scene", lambda _: [*self.production.turns(), self.scene.turn], self._play
            )

    def _play(self, turns: Sequence[Turn]) -> None:
        self.selection.whole = [take for turn in turns for take in turn.moves if take.playable]
        self._staged = None
        self.desk.stage.show(self.desk.session.playlist(*self.selection.whole))
        self.follow(self.selection.whole[0])
        self.show_stage()

    def follow(self, take: Take | None) -> None:
        """The whole scene has come to another move."""
        if self.selection.whole:
            self.selection.visiting = take
            self.presenter.show_take()

    def jump_to(self, take: Take) -> None:
        if self.selection.whole:
            self.desk.stage.play_from([each.id for each in self.selection.whole].index(take.id))
        else:
            self.visit(take)

    def shot(self) -> None:
        take = self.require_take()
        if not take.playable:
            raise Hint("This take never compiled, so there is nothing to film.")
        picks = [Pick(kind, Content(words)) for kind, words in SHOT_PICKS.items()]
        title = f"The shot for {self.scene.names[take.who]}'s move"
        picker = Picker(title, picks, at=self.production.shot(take) or AUTO)
        self.ask(picker, lambda kind: self._film(take, None if kind == AUTO else kind))

    def _film(self, take: Take, kind: str | None) -> None:
        stage = self.desk.stage
        self.desk.session.coverage.choose(take, kind)
        stage.directed = True
        stage.reset_view()
        if self.selection.whole:
            stage.show(self.desk.session.playlist(*self.selection.whole), play=False)
            self.jump_to(take)
        else:
            self._staged = take.id, self.production.fades_out(take)
            stage.show(self.desk.session.playlist(take))
        # Where the stage is in view already, the arrows stay with the pane that has them.
        if not stage.display:
            self.show_stage()

    # Panes ------------------------------------------------------------------------------------------

    def _turn_to(self, pane: str) -> None:
        if pane != self.selection.pane:
            self.selection.pane = pane
            self.desk.remove_class("-filled", *(f"-on-{each}" for each in PANES)).add_class(f"-on-{pane}")
            self.presenter.show_state()

    def follow_focus(self) -> None:
        """Turn to the pane that tab or a click gave the focus, so that a smaller window keeps it in view."""
        if self.desk.focused:
            self._turn_to(next(each.id for each in self.desk.focused.ancestors_with_self if each.id in PANES))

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
        """Fill the window with the stage, or go back to the pane and the widget that had the focus."""
        if self.desk.has_class("-filled"):
            pane, focused = self._before_filling
            self.desk.remove_class("-filled")
            self._turn_to(pane)
            (focused or self.desk.stage).focus()
        else:
            self._before_filling = self.selection.pane, self.desk.focused
            self.show_stage()
            self.desk.add_class("-filled")
        self.presenter.show_state()
