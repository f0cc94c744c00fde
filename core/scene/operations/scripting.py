"""The operations on a scene's script: the model's reading of it, a writer's corrections, and revisions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from core.base.errors import BadInput, Cancel
from core.models.messages.requests import Answer
from core.scene.breakdown.asking import Loader
from core.scene.breakdown.correcting import corrected
from core.scene.breakdown.screenplay import Screenplay
from core.scene.operations.rewrite import Rewriting, Rewritten
from core.scene.pipeline.make_take import Maker
from core.scene.pipeline.perform import Moment
from core.scene.record.events import Job
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.store import first_line
from core.scene.script import Script


def screenplay_of(record: Record) -> Screenplay | None:
    """None for a scene with no script, and for one of format 1, which kept only the lines."""
    return record.store.screenplay(record.at.state.script, Screenplay.from_stored)


def require_screenplay(record: Record) -> Screenplay:
    if found := screenplay_of(record):
        return found
    raise BadInput("This scene has no breakdown. `director new --script FILE` makes a scene that has.")


@dataclass(frozen=True)
class Scripting:
    record: Record
    models: Loader
    moment: Callable[[Node], Job[Moment]]
    maker: Callable[[Node], Job[Maker]]
    cancel: Cancel

    def read(self) -> Job[None]:
        if self.record.store.is_unread(self.record.at.state.script) and (was := screenplay_of(self.record)):
            yield from self._rewrite(was, was, "the model's reading of the script", asks=True)

    def settle(self) -> None:
        """The rules' reading stands, and the model is never asked."""
        settled = require_screenplay(self.record).by_rules_alone().to_stored()
        with self.record.change():
            self.record.store.put_screenplay(self.record.at.state.script, settled, is_unread=False)

    def correct(
        self, readings: Mapping[int, str], people: Mapping[str, str], sets: Mapping[int, str]
    ) -> Job[Rewritten]:
        was = require_screenplay(self.record)
        return (
            yield from self._rewrite(
                was, corrected(was, readings, people, sets), "a correction to the breakdown"
            )
        )

    def update(self, script: Script, scenes: str | None) -> Job[Rewritten]:
        was, store = screenplay_of(self.record), self.record.store
        if not store.script_left(first_line(self.record.at.state.script)):
            raise BadInput("This scene was not made from a script. `director new --script FILE` makes one.")
        script = script.only(scenes) if scenes or not was else _same_scenes(was.script, script)
        if was:
            new = replace(was, script=script)
        else:
            own, _ = store.floor(self.record.at)
            new = Screenplay(script, own if own.things else None)
        return (yield from self._rewrite(was, new, "the revision of the script"))

    def _rewrite(
        self, was: Screenplay | None, new: Screenplay, what: str, asks: bool = False
    ) -> Job[Rewritten]:
        """The model reads first if it is asked to, or if there are moves that depend on its reading."""
        record, line = self.record, self.record.at.state.script
        record.store.file.require_writable()
        if asks or record.at.state.last_move:
            answers: dict[str, Answer] = {}
            try:
                new = yield from new.read(self.models, self.cancel, answers)
            finally:
                # So that a reading that is stopped goes on from where it was.
                if was and answers != was.answers:
                    with record.change():
                        kept = replace(was, answers=answers).to_stored()
                        record.store.put_screenplay(line, kept, record.store.is_unread(line))
        is_unread = bool(new.breakdown.questions) and not (asks or record.at.state.last_move)
        return (
            yield from Rewriting(record, self.moment, self.maker, self.cancel).to(was, new, what, is_unread)
        )


def _same_scenes(old: Script, new: Script) -> Script:
    """A scene that was cut or added before them changes their numbers, so they are found by heading."""
    if not old.chosen:
        return new
    was, now = ([each.heading for each in script.every_scene] for script in (old, new))
    blocks = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    numbers = {
        i + n + 1: j + n + 1
        for _, i, end, j, new_end in blocks
        if end - i == new_end - j
        for n in range(end - i)
    }
    if lost := [each for each in old.chosen if each not in numbers]:
        raise BadInput(f"Scene {lost[0]} is not in the revised script. Say which to take with --scenes.")
    chosen = {numbers[each] for each in old.chosen}
    # A scene that is put between two that were taken is taken too.
    chosen |= {
        n for each in old.chosen if each + 1 in old.chosen for n in range(numbers[each], numbers[each + 1])
    }
    return replace(new, chosen=tuple(sorted(chosen)))
