"""Lists each check's value against its limit. Selecting a check shows its worst frame."""

from dataclasses import dataclass

from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from core.checks.report import Finding, Report
from core.program.schema import Program
from core.scene.record.take import Take
from director.text.labels import beat_name
from director.text.markup import joined, number, plain

VALUE_END, ROW_CELLS = 17, 28
"""Both count from after the sign."""


class Scores(OptionList):
    @dataclass
    class Chosen(Message):
        finding: Finding

    BORDER_TITLE = "Checks"
    FOCUS_ON_CLICK = False
    """A click shows the worst frame, and leaves the keys with the list or the editor that has them."""
    report: Report | None = None

    def show_take(self, take: Take | None) -> None:
        self.show(take.report if take else None, take.program if take else None)

    def show(self, report: Report | None, program: Program | None = None) -> None:
        if report == self.report and self.option_count:
            return
        self.report = report
        self.border_title = _title(report)
        self.set_class(report is not None and not report.ok, "-failing")
        if report is None:
            self.set_options([Option(Content.styled("Every take is checked here.", "$faint"), disabled=True)])
            return
        failures_first = sorted(report.checks.items(), key=lambda item: item[1].passed)
        notes = [
            *(plain(f"✗ {each.where}: {each.message}", "$error") for each in report.errors),
            *(plain(f"! {each}", "$warning") for each in report.warnings),
        ]
        rows = [Option(_row(name, each, program), id=name) for name, each in failures_first]
        self.set_options([*rows, *map(Option, notes)])

    def choose_next(self) -> None:
        """Choose the next failed check, going round; or the next check of all, if none failed."""
        checks = self.report.checks if self.report else {}
        # The failed checks are listed first.
        if count := sum(not each.passed for each in checks.values()) or len(checks):
            self.highlighted = 0 if self.highlighted is None else (self.highlighted + 1) % count
            self.action_select()

    def on_focus(self) -> None:
        if self.highlighted is None:
            self.action_first()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if self.report and event.option_id:
            self.post_message(self.Chosen(self.report.checks[event.option_id]))


def _title(report: Report | None) -> Content:
    if report is None:
        return Content("Checks")
    if report.errors:
        return joined("Checks", Content.styled("✗ never compiled", "$error"))
    verdict = ("✓ pass", "$success") if report.ok else (f"✗ {len(report.failed)} failed", "$error")
    return joined("Checks", f"{report.score:.2f}", Content.styled(*verdict))


def _row(name: str, finding: Finding, program: Program | None) -> Content:
    sign, colour = ("✓", "") if finding.passed else ("✗", "bold $error")
    if finding.passed:
        value, limit = number(finding.value), number(finding.limit)
    else:
        value, limit = number(finding.value, finding.limit), number(finding.limit, finding.value)
    bound = f" {finding.relation} {limit} {finding.unit}"
    # The values line up, unless a long limit needs the room.
    gap = max(min(VALUE_END, ROW_CELLS - len(bound)) - len(name) - len(value), 1)
    row = Content.assemble(
        (f"{sign} ", colour or "$success"),
        plain(name + " " * gap + value, colour),
        plain(bound, "$faint" if finding.passed else "$muted"),
    )
    if finding.passed:
        return row
    beats = {beat.id: beat for beat in program.beats} if program else {}
    beat = f"{finding.beat} {beat_name(beats[finding.beat])}" if finding.beat in beats else finding.beat
    details = [joined(f"frame {finding.frame}", beat), *plain(finding.detail).wrap(ROW_CELLS - 1)]
    return Content("\n  ").join([row, *(each.stylize_before("$muted") for each in details if each)])
