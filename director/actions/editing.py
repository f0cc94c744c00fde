"""Editing a take's program or its words, and writing a move outright."""

import json
from contextlib import suppress
from functools import partial

from core.errors import DirectorError
from core.scene.events import Job
from core.scene.limits import MAX_LINE
from core.scene.take import Take
from director.actions.group import Group, Hint
from director.jobs import Work
from director.screens.editor import Editor
from director.screens.form import Field, Form, Values
from director.screens.takes import Takes, Wanted

ACTIONS_NOTE = "Actions are plain words: “waves, then walks up to Maya”. Left empty, the model chooses them."


class Editing(Group):
    def edit(self, take: Take | None = None) -> None:
        self.require_free()
        take = take or self.require_take()

        def apply(text: str) -> None:
            job = partial(self.production.edit_program, text, take)
            self.desk.start("Applying the edit", job, self.desk.viewing.visit, needs_model=False)

        self.ask(Editor(self.desk.session, take), apply)

    def edit_line(self) -> None:
        self.require_free()
        if take := self.desk.viewing.visiting or self.scene.take:
            self._rewrite(take)
        elif self.scene.can_commit:
            self._rewrite(self.require_take())
        else:
            self._write()

    def _rewrite(self, take: Take) -> None:
        saved = {
            "line": take.move.line,
            "actions": take.actions_text(self.scene.names),
            "to": take.move.to or "",
        }
        draft = _read_draft(self.production.draft(take, "line"), saved)

        def keep(values: Values) -> None:
            with suppress(DirectorError):
                self.production.save_draft(take, "line", None if values == saved else json.dumps(values))

        def apply(values: Values) -> None:
            job = self._writing(values, take=take)
            self.desk.start("Staging your words", job, self.desk.viewing.visit)

        note = (
            ACTIONS_NOTE if draft == saved else f"Your unapplied edit is back. The line was: {take.move.line}"
        )
        fields = self._fields(draft, but=take.who)
        self.ask(
            Form(f"{self.scene.names[take.who]}'s line", "apply", fields, note=note, on_change=keep), apply
        )

    def _write(self) -> None:
        who = self.scene.waiting[0]
        form = Form(
            f"Write {self.scene.names[who]}'s move", "stage it", self._fields({}, but=who), note=ACTIONS_NOTE
        )
        self.ask(form, lambda values: self.desk.start("Staging your words", self._writing(values, who=who)))

    def insert(self) -> None:
        self.require_free()
        before = self.desk.revising.require_move()
        cast = {each.id: each.name for each in self.scene.cast}
        fields = {"who": Field("Who", before.move.to or "", choices=cast), **self._fields({}, but=None)}

        def insert(values: Values) -> None:
            to = values["to"] if values["to"] not in ("", values["who"]) else None
            words = values["who"], values["line"], values["actions"]
            self.desk.start(
                "Inserting the move",
                lambda cancel: self.production.insert(before, *words, to=to, cancel=cancel),
                self.desk.viewing.visit,
            )

        title = f"Insert before {self.scene.names[before.who]}'s move in turn {before.turn}"
        self.ask(Form(title, "insert", fields, note=ACTIONS_NOTE), insert)

    def _fields(self, values: Values, but: str | None) -> dict[str, Field]:
        others = {each.id: each.name for each in self.scene.cast if each.id != but}
        to = values.get("to", "")
        return {
            "line": Field("Line", values.get("line", ""), "What they say; empty for silence", MAX_LINE),
            "actions": Field("Actions", values.get("actions", ""), "What they do", MAX_LINE),
            "to": Field("To", to, choices=others if to in others else {"": "whoever fits", **others}),
        }

    def _writing(self, values: Values, who: str | None = None, take: Take | None = None) -> Work[Job[Take]]:
        line, actions, to = values["line"], values["actions"], values["to"] or None
        return lambda cancel: self.production.write(line, actions, who=who, to=to, take=take, cancel=cancel)

    def takes(self) -> None:
        def chosen(wanted: Wanted) -> None:
            (self.edit if wanted.deed == "edit" else self.desk.revising.revive)(wanted.take)

        if not self.production.takes(last=1):
            raise Hint(f"There are no takes yet. Press {self.key('next')} to make one.")
        self.ask(Takes(self.desk.session, self.desk.viewing.shown, self.desk.stream.tints), chosen)


def _read_draft(text: str | None, saved: Values) -> Values:
    try:
        draft = json.loads(text or "")
        return {name: str(draft[name]) for name in saved}
    except (ValueError, KeyError, TypeError, RecursionError):
        return saved
