"""The script: seeing how it is read, correcting that, and following a revision."""

from functools import partial
from typing import Any

from core.scene.operations.rewrite import Rewritten
from core.scene.record.limits import MAX_LINE
from core.scene.script import read_script_file
from director.actions.base import Hint
from director.actions.scene_group import SceneGroup
from director.screens.breakdown import BreakdownScreen, Row, rows_of
from director.screens.form import Field, Form, Values
from director.screens.new_scene import typed_path
from director.text.breakdown import rewritten_text

_ADVICE = {
    "person": "A look's name, or words such as: a woman of 55 in a red coat.",
    "scene": "A set's name, day or night, rain or dry.",
    "direction": "Who does what, with ; between deeds. Or a delivery, sound: phone, a pause, or nothing.",
}


class Scripting(SceneGroup):
    def breakdown(self, at: int = 0) -> None:
        """The model reads the script first, if the model is at hand."""
        self.require_free()
        if (found := self.production.breakdown()) is None:
            raise Hint("This scene has no script to break down.")
        if found.questions and self.production.is_downloaded:
            self.start("Reading the script", self.production.read_script, lambda _: self._show(at))
        else:
            self._show(at)

    def update_script(self) -> None:
        self.require_free()

        def update(values: Values) -> None:
            job = partial(self.production.update, read(values), values["scenes"].strip() or None)
            self.start("Following the revised script", job, self._rewritten, needs_model=False)

        def read(values: Values) -> Any:
            return read_script_file(typed_path(values["script"], "the revised script"))

        fields = {"script": Field("Script"), "scenes": Field("Scenes", "", "As before, or such as 3-5")}
        note = "Unchanged moves keep their takes, and corrections are kept."
        self.ask(Form("Follow a revised script", "update", fields, note=note, check=read), update)

    def _show(self, at: int) -> None:
        found = self.production.breakdown()
        assert found
        self.viewing.reload()
        rows = list(rows_of(found))
        self.ask(
            BreakdownScreen(self.desk.session.settings, found, at), lambda at: self._correct(rows[at], at)
        )

    def _correct(self, row: Row, at: int) -> None:
        def asked(values: Values) -> dict[str, Any]:
            if row.kind == "person":
                return {"cast": {row.name: values["words"]}}
            return {"readings" if row.kind == "direction" else "sets": {int(row.name): values["words"]}}

        def check(values: Values) -> None:
            if values["words"] != row.reading:
                self.production.check_corrections(**asked(values))

        def answered(values: Values | None) -> None:
            if values is None or values["words"] == row.reading:
                self._show(at)
                return

            def done(rewritten: Rewritten) -> None:
                self._rewritten(rewritten)
                self._show(at)

            job = partial(self.production.correct, **asked(values))
            self.start("Correcting the breakdown", lambda cancel: job(cancel=cancel), done, needs_model=False)

        form = Form(
            row.written,
            "correct",
            {"words": Field("Read as", row.reading, "Empty takes a correction back", MAX_LINE)},
            note=_ADVICE[row.kind],
            check=check,
        )
        self.desk.app.push_screen(form, partial(self.attempt, answered))

    def _rewritten(self, done: Rewritten) -> None:
        self.viewing.reset()
        if done.kept or done.made or done.dropped:
            self.tell(f"{rewritten_text(done)} {self.key('undo')} takes it back.")
