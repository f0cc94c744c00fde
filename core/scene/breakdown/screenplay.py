"""A script with all that decides how it is staged. A scene file keeps one for each version of its script."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from core.base.errors import Cancel
from core.base.stored import from_stored, to_stored
from core.models.messages.requests import Answer
from core.scene.breakdown.asking import Loader, with_answers
from core.scene.breakdown.break_down import break_down
from core.scene.breakdown.sheet import Breakdown, Corrections, Question, SceneSheet
from core.scene.record.events import Job
from core.scene.script.read import read_as
from core.scene.script.script import Script
from core.world.set_files import find_set, set_from_stored, set_to_stored
from core.world.things import Set


@dataclass(frozen=True)
class Screenplay:
    script: Script
    set: Set | None = None
    time: str | None = None
    """These two are for every scene, where the director names them."""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    ids: Mapping[str, str] = field(default_factory=dict)
    """Of the characters, by the script's names for them."""
    extras: tuple[str, ...] = ()
    """Those whom the director cast and the script does not name."""
    as_cast: tuple[str, ...] = ()
    """Those whose looks the director chose."""

    @cached_property
    def breakdown(self) -> Breakdown:
        return self._broken_down(self.answers)[0]

    def read(self, models: Loader, cancel: Cancel, answers: dict[str, Answer]) -> Job["Screenplay"]:
        """With the model's answers, which are put in `answers` as they come."""
        answers.update(self.answers)
        yield from with_answers(self._broken_down, answers, models, cancel)
        return replace(self, answers=dict(answers))

    def by_rules_alone(self) -> "Screenplay":
        """With nothing left to ask the model."""
        if not (questions := self.breakdown.questions):
            return self
        return replace(
            self, answers={**self.answers, **{each.key: Answer() for each in questions}}
        ).by_rules_alone()

    def set_for(self, sheet: SceneSheet) -> Set:
        return self.set if self.set and sheet.location.set == self.set.name else find_set(sheet.location.set)

    def to_stored(self) -> dict[str, Any]:
        script = self.script
        return {
            "source": script.source,
            "form": script.form,
            "chosen": script.chosen,
            "set": self.set and set_to_stored(self.set),
            "time": self.time,
            "answers": {key: to_stored(each) for key, each in self.answers.items()},
            "corrections": to_stored(self.corrections),
            "ids": dict(self.ids),
            "extras": self.extras,
            "as_cast": self.as_cast,
        }

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> "Screenplay":
        def texts(table: Mapping[str, Any]) -> dict[str, str]:
            return {name: str(each) for name, each in table.items()}

        return cls(
            replace(read_as(data["source"], data["form"]), chosen=tuple(data["chosen"])),
            data["set"] and set_from_stored(data["set"]),
            data["time"],
            {key: from_stored(Answer, each) for key, each in data["answers"].items()},
            from_stored(Corrections, {name: texts(each) for name, each in data["corrections"].items()}),
            texts(data["ids"]),
            tuple(map(str, data["extras"])),
            tuple(map(str, data["as_cast"])),
        )

    def _broken_down(self, answers: Mapping[str, Answer]) -> tuple[Breakdown, tuple[Question, ...]]:
        everywhere = ",".join(filter(None, (self.set.name if self.set else "", self.time)))
        found = break_down(self.script, answers, self.corrections, everywhere)
        return found, found.questions
