"""Going back: undo, branches, old takes, and changes to moves that are already in the scene."""

from functools import partial

from textual.content import Content

from core.scene.record.limits import MAX_NAME
from core.scene.record.take import Take
from director.actions.base import Hint
from director.actions.scene_group import SceneGroup
from director.config.keys import KEYS
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.picker import Pick, Picker
from director.text.markup import counted, joined, one_line

OFFERED = ("edit_line", "edit", "insert", "delete", "branch", "twin", "shot", "takes")
"""What can be done with a move of the record."""


class Revising(SceneGroup):
    def undo(self) -> None:
        self.require_free()
        if not self.scene.can_undo:
            raise Hint("There is nothing to undo.")
        undone = self.production.undo()
        self.viewing.reset()
        self.tell(f"Undid {undone}. {self.key('redo')} redoes it.")

    def redo(self) -> None:
        self.require_free()
        if not self.scene.can_redo:
            raise Hint("There is nothing to redo.")
        redone = self.production.redo()
        self.viewing.reset()
        self.tell(f"Redid {redone}.")

    def revive(self, take: Take | None = None) -> None:
        take = take or self.selection.visiting
        if take is None:
            raise Hint(f"Choose a take to bring back: {self.key('takes')} shows them all.")
        job = partial(self.production.revive, take)
        self.start("Bringing the take back", job, self.viewing.visit, needs_model=False)

    def require_move(self) -> Take:
        take = self.selection.visiting
        if take is None or not self.selection.is_in_scene(take):
            raise Hint(f"First choose a move in the record: press {self.key('show_record')}, then ↑ and ↓.")
        return take

    def offer(self, take: Take) -> None:
        picks = [
            Pick(name, one_line(self.key(name).ljust(5), "bold $primary") + Content(KEYS[name].about))
            for name in OFFERED
        ]
        self.ask(Picker(f"Turn {take.turn}, {self.scene.names[take.who]}'s move", picks), self.desk.action_do)

    def delete(self) -> None:
        self.require_free()
        take = self.require_move()
        question = (
            f"{self.scene.names[take.who]}, turn {take.turn}: “{take.move.line}”\n\n"
            f"Later moves keep their lines and are staged again. {self.key('undo')} undoes it."
        )

        def delete(_: bool) -> None:
            self.viewing.come_back()
            self.start("Deleting the move", partial(self.production.delete, take), needs_model=False)

        self.ask(Confirm("Delete this move?", question, "delete it"), delete)

    def branch(self) -> None:
        self.require_free()
        visiting = self.selection.visiting
        turn = visiting.turn if visiting else self.scene.turn.number
        fields = {"name": Field("Name", "", f"from turn {turn}", MAX_NAME)}
        note = f"Turn {turn} is made afresh. “{self.scene.branch}” is kept: {self.key('branches')} goes back."

        def branch(values: Values) -> None:
            self.production.branch_from(turn, values["name"].strip() or None)

        self.ask(
            Form(f"Branch off at turn {turn}", "branch", fields, note=note, check=branch),
            lambda _: self.viewing.reset(),
        )

    def branches(self) -> None:
        self.require_free()
        branches = self.production.branches()
        if len(branches) == 1:
            raise Hint(
                f"There is only one branch. Choose a move in the record, and press {self.key('branch')}."
            )
        picks = [
            Pick(
                each.name,
                joined(
                    one_line(each.name, "bold"),
                    one_line(counted(each.turns, "turn"), "$muted"),
                    one_line("you are here" if each.is_current else "", "$primary"),
                ),
            )
            for each in branches
        ]

        def switch(name: str) -> None:
            self.production.switch(name)
            self.viewing.reset()

        self.ask(Picker("Branches", picks, at=self.scene.branch), switch)
