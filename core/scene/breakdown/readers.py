"""Chooses among the writer's, the model's and the rules' readings of a direction, and says which to check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.models.messages.requests import Answer
from core.program.english.delivery import without_delivery
from core.scene.breakdown.page import Page
from core.scene.breakdown.planner_words import silence_in
from core.scene.breakdown.reader import Reader
from core.scene.breakdown.sheet import Question, Reading
from core.scene.breakdown.wordings import Stated, movements, stated_in

SURE, LIKELY = 0.6, 0.1
"""How probable the model must find its answer to overrule the rules with no mark, and at all."""


@dataclass(frozen=True)
class Readers:
    rules: Reader
    page: Page
    answers: Mapping[str, Answer]
    questions: list[Question]
    """Gains those that have no answer yet."""

    def read(self, blank: Reading, own_key: str, correction: str | None = None) -> Reading:
        answer = self.answers.get(key := self.page.key(own_key))
        if correction is not None:
            reading = self.rules.as_corrected(blank, correction)
        elif answer and answer.words:
            reading = self._weighed(blank, answer)
        else:
            reading = self.rules.by_rules(blank)
        if not (self.page.names and _may_move(blank)):
            return reading
        question = self.page.asks(key, reading)
        if answer is None and correction is None:
            self.questions.append(question)
        return reading

    def _weighed(self, blank: Reading, answer: Answer) -> Reading:
        one, other, stated = self.rules.copy(), self.rules.copy(), stated_in(answer.words, self.page.names)
        restated = other.as_stated(ruled := one.by_rules(blank), stated)
        if (
            _seen(ruled) == _seen(restated)
            and one.properties.opening_in_hand >= other.properties.opening_in_hand
        ):
            return replace(self.rules.by_rules(blank), doubts=restated.doubts or _loose(stated))
        if answer.probability < LIKELY and not ruled.mark:
            doubt = f"the model reads it as: {restated}"
            return replace(self.rules.by_rules(blank), doubts=(doubt,))
        reading = self.rules.as_stated(ruled, stated)
        rival = [f"the model is not sure, and the rules read it as: {ruled}"] * (answer.probability < SURE)
        return replace(reading, doubts=(*(reading.doubts or _loose(stated)), *rival))


def _may_move(blank: Reading) -> bool:
    """ "Beat." and "(softly)" are not worth the model's time."""
    return not (
        silence_in(blank.text) or (blank.speaker and not without_delivery(blank.text)[0].strip(" ,."))
    )


def _seen(reading: Reading) -> tuple[list[str], bool]:
    return [str(replace(each, manner="")) for each in movements(reading)], bool(reading.undone)


def _loose(stated: Sequence[Stated]) -> tuple[str, ...]:
    return tuple(f"“{each.words}” is the nearest movement that we have" for each in stated if each.is_loose)
