"""The actions of a turn: next, accept, reroll and commit, and those that redirect it."""

from functools import partial

from core.base.errors import BadInput
from core.scene.operations.stage_direction import Directed
from core.scene.record.cast import name_key
from core.scene.record.limits import MAX_LINE, limited
from core.scene.record.take import Take
from core.world.performance import TRANSITIONS
from core.world.set_files import set_files
from core.world.time_of_day import TIMES
from director.actions.base import Hint
from director.actions.scene_group import SceneGroup
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.picker import Pick, Picker
from director.text.markup import counted

MAX_UNATTENDED_TURNS = 1000
CUT_CHOICES = {
    "cut": "a plain cut",
    "dissolve": "a dissolve",
    "fade": "a fade through black",
    "fade_out": "no cut: only fade out",
}


class Directing(SceneGroup):
    def next(self) -> None:
        self.require_free()
        self.viewing.come_back()
        if self.scene.take:
            raise Hint(
                f"This take is waiting: {self.key('accept')} accepts it, {self.key('reroll')} rerolls it."
            )
        self._require_someone_waiting()
        self._propose(self.scene.waiting[0], chosen=False)

    def _propose(self, who: str, chosen: bool = True) -> None:
        self.viewing.come_back()
        job = partial(self.production.propose, who if chosen else None)
        self.start(f"Making {self.scene.names[who]}'s move", job)

    def _require_someone_waiting(self) -> None:
        if self.scene.is_deserted:
            keys = f"{self.key('direction')} for a direction, or {self.key('note')} for a note"
            raise Hint(f"Everyone has left. To call someone back, press {keys}.")
        if self.scene.can_commit:
            raise Hint(f"Everyone has moved. Press {self.key('commit')} to commit the turn.")

    def _under_review(self) -> Take:
        """Neither accepts nor rerolls a take that is not the one on show."""
        self.require_free()
        if self.scene.take is None:
            self._require_someone_waiting()
            raise Hint(f"No take is waiting. Press {self.key('next')} to make one.")
        if self.selection.visiting:
            self.viewing.come_back()
            raise Hint("Back at the take that is waiting. Press the key again if you meant this one.")
        return self.scene.take

    def accept(self) -> None:
        take = self._under_review()
        if take.playable and not take.report.ok:
            reasons = "\n".join(f"✗ {each}" for each in take.reasons)
            self.ask(Confirm("This take fails a check", reasons, "accept it anyway"), self._accept)
        else:
            self._accept(force=False)

    def _accept(self, force: bool) -> None:
        self.production.accept(force)
        self.viewing.reload_open_turn()
        if self.scene.waiting:
            self.next()

    def reroll(self, body_only: bool = False) -> None:
        name = self.scene.names[self._under_review().who]
        label = f"Rerolling {name}'s {'body' if body_only else 'move'}"
        self.viewing.come_back()
        self.start(label, partial(self.production.reroll, body_only))

    def reroll_body(self) -> None:
        self.reroll(body_only=True)

    def commit(self) -> None:
        self.require_free()
        if not self.scene.can_commit:
            step = (
                f"{self.key('accept')} to accept this take"
                if self.scene.take
                else f"{self.key('next')} to go on"
            )
            waiting = ", ".join(self.scene.names[who] for who in self.scene.waiting)
            raise Hint(f"Still to move in this turn: {waiting}. Press {step}.")
        self.production.commit()
        self.viewing.reset()

    def stop(self) -> None:
        """The nearest thing to back out of."""
        self.desk.app.clear_notifications()
        if self.desk.jobs.label:
            self.desk.jobs.stop()
            self.presenter.show_state()
        elif not self.viewing.back_out():
            self.warming.stop_download()

    def direction(self) -> None:
        self.require_free()
        fields = {"text": Field("Direction", "", "The lights go out. Sam sits down.", MAX_LINE)}
        note = "Everyone who is there hears it, and whoever it names acts it out."
        form = Form(
            "Stage direction",
            "add",
            fields,
            note=note,
            check=lambda values: limited(values["text"], "A stage direction", MAX_LINE),
        )
        self.ask(form, lambda values: self._direct(values["text"]))

    def _direct(self, text: str) -> None:
        def show(directed: Directed) -> None:
            self.viewing.reset()
            if directed.unsupported:
                self.tell(f"{'; '.join(directed.unsupported)}.")

        if self.production.has_deeds(text):
            job = partial(self.production.stage_direction, text)
            self.start("Acting out the direction", job, show, needs_model=False)
        else:
            show(self.production.direct(text))

    def cut(self) -> None:
        self.require_free()
        scene = self.scene
        sets = {"": "the same one", **{name: name.replace("_", " ") for name in set_files()}}
        fields = {
            "set": Field("Set", choices=sets),
            "time": Field("Time", choices={"": "the set's own", **{each: each for each in TIMES}}),
            "transition": Field("By", "cut", choices=CUT_CHOICES),
            "cast": Field("With", "", ", ".join(each.name for each in scene.cast)),
        }
        form = Form(
            "Cut to",
            "cut",
            fields,
            note="People keep what they hold. To change who is there, name them, with commas between.",
            check=self._cast_after_cut,
        )
        form.AUTO_FOCUS = "Choice"  # type: ignore[misc]
        self.ask(form, self._cut)

    def _cast_after_cut(self, values: Values) -> list[str] | None:
        """A name may have a comma in it."""
        known, text = {name_key(each.name) for each in self.scene.company}, values["cast"]
        names = [text] if name_key(text) in known else filter(str.strip, text.split(","))
        return [self.scene.character(name.strip()).id for name in names] or None

    def _cut(self, values: Values) -> None:
        if (transition := next((each for each in TRANSITIONS if each == values["transition"]), None)) is None:
            self.production.fade_out()
            self.viewing.reset()
            return
        asked = values["set"] or None, values["time"] or None, transition, self._cast_after_cut(values)
        job = partial(self.production.cut_to, *asked)
        self.start("Cutting", job, lambda _: self.viewing.reset(), needs_model=False)

    def note(self) -> None:
        self.require_free()
        scene = self.scene
        cast = {each.id: each.name + " (outside)" * (each.id in scene.outside) for each in scene.cast}
        fields = {
            "who": Field("To", self.desk.cast.in_focus, choices=cast),
            "text": Field("Note", "", "confess", MAX_LINE),
        }
        form = Form(
            "Private note",
            "give",
            fields,
            note="Only they read it, for their next move. It calls back someone who has left.",
            check=lambda values: self.production.note(values["who"], values["text"]),
        )
        self.ask(form, lambda _: self.viewing.reset())

    def choose(self) -> None:
        self.ask(self._waiting("Who moves next?"), self._propose)

    def listen(self) -> None:
        def listen(who: str) -> None:
            self.production.listen(who)
            self.viewing.reset()

        self.ask(self._waiting("Who only listens in this turn?"), listen)

    def _waiting(self, title: str) -> Picker:
        self.require_free()
        self._require_someone_waiting()
        cast_colours = self.desk.session.cast_colours
        return Picker(title, [Pick(who, cast_colours.name(who)) for who in self.scene.waiting])

    def run(self) -> None:
        self.require_free()
        note = f"The first take that passes is accepted, and each turn committed. {self.key('stop')} stops."
        self.ask(
            Form("Go on unattended", "go", {"turns": Field("Turns", "", "3")}, note=note, check=_turns),
            self._run,
        )

    def _run(self, values: Values) -> None:
        turns = _turns(values)
        self.viewing.come_back()
        label = f"Directing to the end of turn {self.scene.committed + turns}"
        done = f"Made {counted(turns, 'turn')}. Press {self.key('play_scene')} to play the scene."
        self.start(label, partial(self.production.run, turns), lambda _: self.tell(done))


def _turns(values: Values) -> int:
    text = values["turns"].strip() or "3"
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_UNATTENDED_TURNS):
        raise BadInput(f"The number of turns is from 1 to {MAX_UNATTENDED_TURNS:,}.")
    return int(text)
