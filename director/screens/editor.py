"""Editing a program beside its preview. What is typed is saved as a draft until it is applied."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from core.base.errors import DirectorError
from core.checks.report import Report
from core.program.problems import Problem
from core.program.syntax.completion import is_json, line_of, restyled
from core.program.syntax.format import program_to_json_text, program_to_text
from core.program.syntax.parse import read_program
from core.scene.record.take import Take
from core.world.performance import Performance
from director.config.keys import EDITOR_KEYS, bindings
from director.desk.notices import complain, tell
from director.desk.session import Session
from director.playback.playlist import Playlist, Spool
from director.screens.confirm import Confirm
from director.screens.theatre import Theatre
from director.terminal.external_editor import edit_outside
from director.text import labels
from director.text.markup import joined, one_line
from director.widgets.editor import ProgramEditor
from director.widgets.hint_bar import HintBar
from director.widgets.key_bar import KeyBar
from director.widgets.scores import Scores
from director.widgets.title_bar import TitleBar

PAUSE_S = 0.12
"""Typing has paused after this long."""
PROBLEMS_SHOWN = 4


class Editor(Theatre[str]):
    """It is dismissed with the text to apply."""

    AUTO_FOCUS = "ProgramEditor"
    BINDINGS: ClassVar[list[BindingType]] = bindings(*EDITOR_KEYS, priority=True)

    def __init__(self, session: Session, take: Take) -> None:
        super().__init__(session)
        self._take, self._original = take, labels.program_text(take)
        self._saved = self.production.draft(take, "program")
        self.editor = ProgramEditor(self._original if self._saved is None else self._saved, id="program")
        self.stage, self.scores = self.new_stage(), Scores()
        self._hints, self._problems = HintBar(), Static(id="problems")
        self.previewed: str | None = None
        """The text that the stage and the scores are of."""
        self._previews = self.new_jobs()
        self._errors: tuple[Problem, ...] = ()
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        take = self._take
        who = self.session.cast_colours.address(take.who, take.move.to)
        yield TitleBar(joined(Content.styled("Editing", "bold $primary"), who, labels.spoken(take)))
        with Horizontal():
            yield Vertical(self.editor, self._problems, self._hints, id="page")
            yield Vertical(self.stage, self.scores, id="preview")
        yield KeyBar(
            self.session.settings,
            "apply",
            "stop",
            "form",
            "external",
            "revert",
            "replay",
            "palette",
            stop="leave",
        )

    def on_mount(self) -> None:
        self.stage.can_focus = False
        self.app.clear_notifications()
        self.editor.move_cursor(self.editor.document.end)
        self.editor.hint()
        self._preview()
        if self._saved is not None:
            tell(self.app, f"Your unapplied edit is back. {self.session.settings.key('revert')} discards it.")

    def on_unmount(self) -> None:
        self.save_draft()

    def on_program_editor_hinted(self, event: ProgramEditor.Hinted) -> None:
        self._hints.show(event.hints, event.chosen)

    def on_text_area_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE_S, self._preview)

    def notices(self) -> list[str]:
        return [each.message for each in self._errors]

    def save_draft(self) -> None:
        draft = None if self.editor.text == self._original else self.editor.text
        if draft != self._saved and not self.session.read_only:
            self._saved = draft
            try:
                self.production.save_draft(self._take, "program", draft)
            except DirectorError as error:
                complain(self.app, error)

    def _preview(self) -> None:
        text = self.editor.text
        if text != self.previewed and not self._previews.label:
            self._previews.call(
                "preview", lambda _: (text, *self.production.preview(text, self._take)), self._show
            )
        self.save_draft()

    def _show(self, preview: tuple[str, Performance | None, Report]) -> None:
        text, performance, report = preview
        if text != self.editor.text:
            self._preview()
            return
        self.previewed, self._errors = text, report.errors
        # The valid names are left to the completions.
        faults = [(line_of(text, each), each.message.split(" Valid: ")[0]) for each in report.errors]
        self.editor.mark({line - 1 for line, _ in faults})
        rows = [one_line(f"✗ line {line}: {message}", "$error") for line, message in faults[:PROBLEMS_SHOWN]]
        self._problems.update(Content("\n").join(rows))
        self._problems.display = bool(rows)
        self.query_one("#page").border_title = joined("Program", "JSON" if is_json(text) else "text")
        self.stage.border_title = "Preview" if performance else "Preview · the last that compiled"
        if performance:
            edit = replace(self._take, program=read_program(text), report=report)
            self.scores.show(report, edit.program)
            self.stage.show(Playlist([Spool.of_performance(performance, edit)]))

    # Keys -------------------------------------------------------------------------------------------

    def apply(self) -> None:
        text = self.editor.text
        self.save_draft()
        if text == self._original and self._take.playable:
            self.dismiss(None)
        elif text == self.previewed and self._errors:
            question = Confirm(
                "This program does not compile", self._errors[0].message, "keep it as a rejected take"
            )
            self.app.push_screen(question, lambda agreed: self._leave(text) if agreed else None)
        else:
            self.dismiss(text)

    def _leave(self, text: str) -> None:
        self.dismiss(text)

    def stop(self) -> None:
        self.save_draft()
        if self._saved is not None:
            tell(
                self.app,
                f"Not applied. The draft is kept, and {self.session.settings.key('edit')} brings it back.",
            )
        self.dismiss(None)

    def form(self) -> None:
        program = read_program(self.editor.text)
        program = restyled(self._take.program, program) if self._take.program else program
        self.editor.rewrite((program_to_text if is_json(self.editor.text) else program_to_json_text)(program))

    def external(self) -> None:
        self.save_draft()
        suffix = ".json" if is_json(self.editor.text) else ".txt"
        self.editor.rewrite(edit_outside(self.app, self.editor.text, suffix))

    def revert(self) -> None:
        self.editor.rewrite(self._original)

    def replay(self) -> None:
        self.stage.play()
