"""Puts a breakdown's questions to the language model."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from core.base.errors import Cancel
from core.base.progress import Progress
from core.models.client import ModelSource
from core.models.messages.requests import Answer, Uncast, Unread
from core.scene.breakdown.people import SEX_WORDS
from core.scene.breakdown.sheet import Question
from core.scene.breakdown.wordings import pattern_for
from core.scene.record.events import Job

ROUNDS = 2
"""Who is a man and who a woman is asked first, and then the directions."""
Read = TypeVar("Read")
Loader = Callable[[], Job[ModelSource]]


def with_answers(
    read: Callable[[Mapping[str, Answer]], tuple[Read, Sequence[Question]]],
    answers: dict[str, Answer],
    models: Loader,
    cancel: Cancel = None,
) -> Job[Read]:
    """What `read` gives once its questions are in `answers`. `models` is not called if there are none."""
    result, questions = read(answers)
    for _ in range(ROUNDS):
        if not questions:
            break
        model = yield from models()
        for done, each in enumerate(questions):
            yield Progress("breakdown", f"Reading the script: “{each.text[:40]}”", done / len(questions))
            answers[each.key] = model.read(request_for(each, answers), cancel)
        result, questions = read(answers)
    return result


def request_for(question: Question, answers: Mapping[str, Answer]) -> Unread | Uncast:
    """A row that the model has not answered is shown as the rules read it."""
    if not question.rows:
        return Uncast(question.text, question.names[0], tuple(SEX_WORDS))
    first, *later = (each.lines for each in question.rows)
    *earlier, own = (answers.get(each.key, Answer()).words or each.ruled for each in question.rows)
    rows = ((*question.head, *first), *later)
    pattern = pattern_for(question.names, " ".join(line for each in rows for line in each))
    return Unread(rows, tuple(earlier), pattern, own, question.is_open)
