"""The model writes the answer at the end of a page, under a grammar of the answers that can be acted."""

import math
import re
from collections.abc import Iterator

from outlines.types import Regex

from core.base.progress import finish
from core.models.messages.requests import Answer, Unread
from core.models.runtime.decoder import Decoder
from core.models.runtime.lora import Lora
from core.models.runtime.scorer import Reader, Row

ARROW = " =>"
"""Between a direction and its answer."""
RULES_WORTH = 1.5
"""In nats. The rules' reading, if they had no doubt, is kept unless the model's is this much likelier."""
LEAST_LIKELY = -5.0
"""In nats. What an untrained model finds less likely than this was forced on it by the grammar."""


def restate(decoder: Decoder, asked: Unread, lora: Lora | None) -> Answer:
    """With no `lora`, it is asked only what is open, goes by the page's other answers, and is never sure."""
    if not (lora or asked.is_open):
        return Answer()
    reader, guess = decoder.reader, f" {decoder.reader.plain(asked.guess)}\n"
    prompt = list(_parts(reader, asked))
    (draft,) = finish(decoder.draw(prompt, Regex(asked.pattern), [(0,)], lora=lora, guess=guess))
    words, logprob = draft.text.strip(), sum(draft.logprobs.values())
    if not lora:
        return Answer(words if logprob >= LEAST_LIKELY else "")
    if draft.text != guess and re.fullmatch(asked.pattern, guess):
        ruled = float(reader.continued(reader.read(prompt, lora=lora), [reader.encode(guess)])[0].sum())
        if ruled + RULES_WORTH * (not asked.is_open) > logprob:
            words, logprob = asked.guess, ruled
    return Answer(words, round(math.exp(logprob), 4))


def _parts(reader: Reader, asked: Unread) -> Iterator[Row]:
    """Each ends where an answer is due, so that the next question's prompt only adds a part."""
    for before, lines in zip((None, *asked.answers), asked.rows, strict=True):
        answered = "" if before is None else f" {reader.plain(before)}\n"
        yield Row(answered + "\n".join(map(reader.plain, lines)) + ARROW)
