"""Reads the scene and the desk's state, and gives each pane the values that it shows."""

from dataclasses import replace

from textual.content import Content
from textual.style import Style

from core.base.errors import DirectorError
from core.base.progress import Progress
from core.scene.record.cast import Character
from core.scene.record.scene import Scene
from core.scene.record.take import Take
from director.desk.selection import PANES
from director.desk.status_line import Advice, advise, idle_keys, progress_card, progress_line
from director.screens.desk_base import DeskBase
from director.text import labels
from director.text.markup import counted, joined, one_line
from director.widgets.cast import Carried, Member
from director.widgets.key_bar import key_hint
from director.widgets.sliders import Slider, Slot
from director.widgets.stream import LEGEND

BAR_KEYS = ("next", "accept", "reroll", "edit", "commit", "takes", "undo", "play", "play_scene", "export")
ATTEMPTS_SHOWN = 6
CARD_ROWS, ROWS_BESIDE_CAST = 4, 28
"""The thumbnails are shown only where every character's card still fits."""
TASKS = {"download": "downloading", "body": "building bodies", "model": "model loading"}
SLIDER_HELP = "← → change it, ↑ ↓ move, enter searches."


def _task(progress: Progress) -> str:
    return progress_line(replace(progress, text=TASKS.get(progress.task, progress.text)))


class Presenter:
    def __init__(self, desk: DeskBase) -> None:
        self.desk, self.production = desk, desk.production
        self._attempts: list[Take] = []

    @property
    def scene(self) -> Scene:
        return self.production.scene

    def show_scene(self) -> None:
        desk = self.desk
        desk.stage.cast_colours = desk.session.cast_colours
        desk.record.show(self.scene.settings.situation, desk.selection.turns, desk.session.cast_colours)

    def show_take(self) -> None:
        desk, selection, cast_colours = self.desk, self.desk.selection, self.desk.session.cast_colours
        take = selection.shown
        others = [each for each in self.production.takes(take.turn) if not each.twin_of] if take else []
        self._attempts = [
            each for each in others if take and (each.who, each.place) == (take.who, take.place)
        ]
        desk.stream.show(take, cast_colours, one_line(self.scene.settings.situation, "italic $muted"))
        desk.scores.show_take(take)
        desk.attempts.show(self._attempts, take)
        desk.record.point_at(selection.visiting)
        pending = [self.scene.take] if self.scene.take else []
        desk.turn_line.show(selection.whole or [*selection.moves, *pending], take, cast_colours)
        self.show_cast()
        self.show_state()

    def show_cast(self) -> None:
        scene, selection = self.scene, self.desk.selection
        take = selection.visiting or scene.take
        present = [each.id for each in scene.cast]
        moving = next(who for who in (take and take.who, *scene.waiting, present[0]) if who in present)
        self.desk.cast.show(
            [self._member(each) for each in scene.cast], self._personas(), moving or present[0]
        )

    def _member(self, character: Character) -> Member:
        scene, who = self.scene, character.id
        if scene.take and scene.take.who == who:
            standing = "on stage"
        elif who in scene.waiting:
            standing = "next" if who == scene.waiting[0] else ""
        elif who in scene.outside:
            standing = "outside"
        else:
            has_moved = any(each.who == who and not each.directed for each in scene.turn.moves)
            standing = "done" if has_moved else "listens"
        standing = " · ".join(filter(None, ("note" * (who in scene.notes), standing)))
        name = self.desk.session.cast_colours.name(who)
        first, second = (
            self._carried(character.persona, Slot(who)),
            self._carried(character.second, Slot(who, True)),
        )
        return Member(who, name, standing, first, second)

    def _carried(self, persona: str | None, slot: Slot) -> Carried:
        if persona is None:
            return Carried()
        try:
            found = self.production.persona(persona)
        except DirectorError:
            return Carried(persona, self.desk.doses.of(slot))
        return Carried(persona, self.desk.doses.of(slot), found.recommended, found.kind)

    def _personas(self) -> tuple[str, ...]:
        """A damaged catalog is complained of when a persona is searched for, and not at every key."""
        try:
            return tuple(each.name for each in self.production.personas())
        except DirectorError:
            return ()

    def show_state(self) -> None:
        """All that changes as a job goes on."""
        desk = self.desk
        busy = desk.jobs.label is not None
        desk.title_bar.show(self._title(), self._tabs() if desk.has_class("-small") else self._model_state())
        self._show_guide()
        idle = {*BAR_KEYS[:5], "undo", "export"} if busy else idle_keys(self.scene)
        desk.key_bar.show((*BAR_KEYS, "palette", "help"), idle)
        desk.stream.label(self._take_title(), self._take_subtitle())
        desk.set_class(bool(desk.selection.whole), "-whole")
        spare_rows = desk.size.height - CARD_ROWS * len(self.scene.cast)
        desk.attempts.display = not desk.has_class("-small") and spare_rows >= ROWS_BESIDE_CAST
        tasks = {**desk.resting.progress, **desk.warm_up.progress}
        if tasks and desk.resting.label and not desk.stage.playlist.spools:
            desk.stage.announce(progress_card(tasks.values()))

    def _title(self) -> Content:
        scene = self.scene
        notes = (
            f"turn {scene.turn.number}",
            self.production.profile.name,
            f"⎇ {scene.branch}" if scene.branch != "main" else "",
            f"{counted(scene.script_left, 'line')} of script to go" if scene.script_left else "",
            "" if scene.settings.word_filter else "filter off",
            "watching only" if self.desk.session.read_only else "",
        )
        return joined(
            one_line(scene.path.name, "bold $primary"), *(one_line(each, "$muted") for each in notes)
        )

    def _tabs(self) -> Content:
        report, tabs = self.desk.scores.report, []
        for pane in PANES:
            failing = " ✗" if pane == "checks" and report and not report.ok else ""
            tab = (
                key_hint(self.desk.session.settings, f"show_{pane}", pane.title() + failing)
                .pad_left(1)
                .pad_right(1)
            )
            tabs.append(tab.stylize("bold reverse $primary") if pane == self.desk.selection.pane else tab)
        return Content().join(tabs)

    def _model_state(self) -> Content:
        jobs = self.desk.warm_up
        if jobs.label:
            tasks = [_task(each) for each in jobs.progress.values()] or ["getting ready"]
            return one_line(f"○ {', '.join(tasks)}", "$muted")
        return Content()

    def _show_guide(self) -> None:
        desk, settings = self.desk, self.desk.session.settings
        advice = self._advice()
        words = joined(
            one_line(advice.words), *(key_hint(settings, *each) for each in advice.keys[:1]), by="   "
        )
        aside = Content()
        if desk.has_class("-small"):
            aside = (None if desk.jobs.label else self._model_state()) or key_hint(settings, "help")
        for each in advice.keys[1:]:
            longer = joined(words, key_hint(settings, *each), by="   ")
            if longer.cell_length + aside.cell_length + 6 <= desk.size.width:
                words = longer
        desk.guide.show(words, desk.jobs.label is not None, aside)

    def _advice(self) -> Advice:
        desk, selection = self.desk, self.desk.selection
        if desk.jobs.stopping:
            return Advice("Stopping…", ())
        if desk.jobs.label:
            latest = next(reversed({**desk.warm_up.progress, **desk.jobs.progress}.values()), None)
            return Advice(f"{progress_line(latest) if latest else desk.jobs.label}…", (("stop", "stop"),))
        if selection.whole:
            keys = ("play", "pause or play"), ("stop", "go back"), ("fill", "fill the window")
            return Advice("The whole scene.", keys)
        if desk.session.read_only:
            return Advice("Another director has this scene.", (("play_scene", "play it"), ("takes", "takes")))
        take = self.scene.take
        if take and not selection.visiting and self.scene.notes.get(take.who, "") != take.note:
            return Advice(
                "The note has changed.", (("reroll", "hear it"), ("accept", "accept this take as it is"))
            )
        if take and not selection.visiting and self._is_resteered(take):
            return Advice(
                "The push has changed.", (("reroll", "hear it"), ("accept", "accept this take as it is"))
            )
        if isinstance(desk.focused, Slider):
            return Advice(
                SLIDER_HELP, (("stop", "go back"), ("second", "add a second"), ("character", "recast"))
            )
        if desk.scores.has_focus:
            return Advice("Enter on a check shows its worst frame.", (("stop", "go back"),))
        visiting = selection.visiting
        return advise(self.scene, visiting, visiting is not None and selection.is_in_scene(visiting))

    def _is_resteered(self, take: Take) -> bool:
        character = self.scene.character(take.who)
        first, second = (self.desk.doses.of(Slot(take.who, each)) for each in (False, True))
        return (
            take.made == "proposed" and (character.persona, first, character.second, second) != take.steering
        )

    def _take_title(self) -> Content:
        cast_colours, writing, take = (
            self.desk.session.cast_colours,
            self.desk.stream.writing,
            self.desk.selection.shown,
        )
        if writing:
            return joined("Take", cast_colours.name(writing.who), one_line("writing", "$primary"))
        if take is None:
            return Content("Take")
        ids = [each.id for each in self._attempts]
        count = f"Take {ids.index(take.id) + 1} of {len(ids)}" if take.id in ids else "Take"
        status = labels.status(take) if take.status != "pending" else None
        by = one_line(f"by {take.program_by}", "$muted")
        return joined(
            count,
            cast_colours.address(take.who, take.move.to, take.move.marks),
            labels.steering(take),
            by,
            status,
        )

    def _take_subtitle(self) -> Content:
        """The attempts at this move, each of which can be clicked."""
        stream, shown = self.desk.stream, self.desk.selection.shown
        chips = []
        for number, take in list(enumerate(self._attempts, start=1))[-ATTEMPTS_SHOWN:]:
            sign, colour = labels.STATUS[take.status]
            chip = Content.styled(
                f"{number}{sign}", f"{'bold underline' if take == shown else ''} {colour}".strip()
            )
            chips.append(chip.stylize(Style.from_meta({"@click": f"screen.visit({take.id})"})))
        attempts = joined(*chips, by=" ") if len(chips) > 1 and not stream.writing else None
        return joined(LEGEND if stream.is_tinted else None, attempts)
