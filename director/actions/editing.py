"""Editing a take's program or its words, and writing a move outright."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Event

from core.base.errors import DirectorError
from core.scene.record.events import Job
from core.scene.record.limits import MAX_LINE
from core.scene.record.take import Place, Take
from core.world.move import Move
from director.actions.base import Hint
from director.actions.revising import Revising
from director.actions.scene_group import SceneGroup
from director.actions.viewing import Viewing
from director.actions.warm_up import WarmUp
from director.screens.editor import Editor
from director.screens.form import Field, Form, Values
from director.screens.takes import Takes, Wanted

ACTIONS_NOTE = "Actions are plain words: “waves, then walks up to Maya”. Left empty, the model chooses them."
DRAFTED = ("line", "actions")
UNMADE = Take(Place(0, 0, 0), Move("", None, None, ""), seed=0)
"""Holds the draft of a move that has no take yet."""


class Editing(SceneGroup):
    def __init__(self, viewing: Viewing, warming: WarmUp, revising: Revising) -> None:
        super().__init__(viewing, warming)
        self._revising = revising

    def edit(self, take: Take | None = None) -> None:
        self.require_free()
        take = take or self.require_take()

        def apply(text: str) -> None:
            job = partial(self.production.edit_program, text, take)
            self.start("Applying the edit", job, self.viewing.visit, needs_model=False)

        self.ask(Editor(self.desk.session, take), apply)

    def edit_line(self) -> None:
        self.require_free()
        if take := self.selection.visiting or self.scene.take:
            self._rewrite(take)
        elif self.scene.can_commit:
            self._rewrite(self.require_take())
        else:
            self._write()

    def _rewrite(self, take: Take) -> None:
        words = {
            "line": take.move.line,
            "actions": take.ordered_text(self.scene.names),
            "to": take.move.to or "",
        }

        def write(values: Values, cancel: Event) -> Job[Take]:
            line, actions, to = values["line"], values["actions"], values["to"] or None
            return self.production.write(line, actions, to=to, take=take, cancel=cancel)

        self._ask_for_words(
            f"{self.scene.names[take.who]}'s line", take, self._fields(words, take.who, take), write
        )

    def _write(self) -> None:
        who = self.scene.waiting[0]

        def write(values: Values, cancel: Event) -> Job[Take]:
            line, actions, to = values["line"], values["actions"], values["to"] or None
            return self.production.write(line, actions, who=who, to=to, cancel=cancel)

        self._ask_for_words(f"Write {self.scene.names[who]}'s move", UNMADE, self._fields({}, who), write)

    def insert(self) -> None:
        self.require_free()
        before = self._revising.require_move()
        cast = {each.id: each.name for each in self.production.cast_at(before)}
        fields = {
            "who": Field("Who", before.move.to or before.who, choices=cast),
            **self._fields({}, None, before),
        }

        def insert(values: Values, cancel: Event) -> Job[Take]:
            who, line, actions, to = values["who"], values["line"], values["actions"], values["to"]
            return self.production.insert(
                before, who, line, actions, to=None if to in ("", who) else to, cancel=cancel
            )

        self._ask_for_words(
            f"Insert before {self.scene.names[before.who]}'s move in turn {before.turn}",
            UNMADE,
            fields,
            insert,
        )

    def _fields(self, values: Values, speaker: str | None, at: Take | None = None) -> dict[str, Field]:
        cast = self.production.cast_at(at) if at else self.scene.cast
        others = {each.id: each.name for each in cast if each.id != speaker}
        to = values.get("to", "")
        return {
            "line": Field("Line", values.get("line", ""), "What they say; empty for silence", MAX_LINE),
            "actions": Field("Actions", values.get("actions", ""), "What they do", MAX_LINE),
            "to": Field("To", to, choices=others if to in others else {"": "whoever fits", **others}),
        }

    def _ask_for_words(
        self, title: str, take: Take, fields: dict[str, Field], job: Callable[[Values, Event], Job[Take]]
    ) -> None:
        """What is typed is `take`'s draft until the job has made a take of it."""
        original = {name: fields[name].value for name in DRAFTED}
        draft = _read_draft(self.production.draft(take, "line"), original)

        def keep(values: Values) -> None:
            typed = {name: values[name] for name in DRAFTED}
            with suppress(DirectorError):
                self.production.save_draft(take, "line", None if typed == original else json.dumps(typed))

        def made(result: Take) -> None:
            self.production.save_draft(take, "line", None)
            self.viewing.visit(result)

        was = f" The line was: {original['line']}" if original["line"] else ""
        note = ACTIONS_NOTE if draft == original else f"Your unapplied edit is back.{was}"
        fields = fields | {name: replace(fields[name], value=draft[name]) for name in DRAFTED}
        form = Form(title, "stage it", fields, note=note, on_pause=keep)
        self.ask(form, lambda values: self.start("Staging your words", partial(job, values), made))

    def takes(self) -> None:
        def chosen(wanted: Wanted) -> None:
            (self.edit if wanted.deed == "edit" else self._revising.revive)(wanted.take)

        if not self.production.takes(last=1):
            raise Hint(f"There are no takes yet. Press {self.key('next')} to make one.")
        self.ask(Takes(self.desk.session, self.selection.shown, self.desk.stream.tints), chosen)


def _read_draft(text: str | None, saved: Values) -> Values:
    try:
        draft = json.loads(text or "")
        return {name: str(draft[name]) for name in saved}
    except (ValueError, KeyError, TypeError, RecursionError):
        return saved
