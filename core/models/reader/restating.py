"""The model writes the answer at the end of a page, under a grammar of the answers that can be acted."""

import math
from collections.abc import Iterator

from outlines.types import Regex

from core.base.progress import finish
from core.models.messages.requests import Answer, Unread
from core.models.runtime.decoder import Decoder
from core.models.runtime.lora import Lora
from core.models.runtime.scorer import Reader, Row

ARROW = " =>"
"""Between a direction and its answer."""
LEAST_LIKELY = -5.0
"""In nats. What an untrained model finds less likely than this was forced on it by the grammar."""


def restate(decoder: Decoder, asked: Unread, lora: Lora | None) -> Answer:
    """With no `lora`, it is asked only what is open, goes by the page's other answers, and is never sure."""
    if not (lora or asked.is_open):
        return Answer()
    prompt, guess = list(_parts(decoder.reader, asked)), f" {asked.guess}\n"
    (draft,) = finish(decoder.draw(prompt, Regex(asked.pattern), [(0,)], lora=lora, guess=guess))
    words, logprob = draft.text.strip(), sum(draft.logprobs.values())
    if lora:
        return Answer(words, round(math.exp(logprob), 3))
    return Answer(words if logprob >= LEAST_LIKELY else "")


def _parts(reader: Reader, asked: Unread) -> Iterator[Row]:
    """Each ends where an answer is due, so that the next question's prompt only adds a part."""
    for before, lines in zip((None, *asked.answers), asked.rows, strict=True):
        answered = "" if before is None else f" {reader.plain(before)}\n"
        yield Row(answered + "\n".join(map(reader.plain, lines)) + ARROW)
