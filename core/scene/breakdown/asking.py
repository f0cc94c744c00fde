"""Has the language model read what the rules leave open."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from core.base.errors import Cancel
from core.base.progress import Progress
from core.models.client import ModelSource
from core.scene.breakdown.choices import put_to_the_model
from core.scene.breakdown.sheet import Question
from core.scene.record.events import Job

ROUNDS = 3
"""An answer may change what a later pronoun means, and so raise another question."""
Read = TypeVar("Read")
Loader = Callable[[], Job[ModelSource]]


def with_answers(
    read: Callable[[Mapping[str, str]], tuple[Read, Sequence[Question]]],
    answers: dict[str, str],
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
            yield Progress(
                "breakdown", f"Reading the script: “{(each.clause or each.who)[:40]}”", done / len(questions)
            )
            answers[each.key] = model.restate(put_to_the_model(each), cancel)
        result, questions = read(answers)
    return result
