"""Has a model that was tuned on our text form, such as the `qwen` profile's, write a whole program."""

import re
from collections.abc import Generator

from core.base.errors import Missing
from core.models.messages.requests import Brief, Token
from core.models.runtime.decoder import GREEDY, Decoder, Sampling
from core.models.runtime.push_vectors import PushVectors
from core.models.runtime.scorer import Prompt
from core.models.speaker.first_person import time_line
from grammars.program import program_grammar

SYSTEM = (
    "Answer with one rigctl program in compact JSON, and no other text. "
    "The body, in metres: height 1.79, eyes 1.69, shoulders 1.40, chest 1.28, waist 1.10, "
    "arm 0.50, leg 0.99. "
    "Its face keys are blink, smile, brows_up, frown, jaw_open. "
    "The order is plan, clip, style, beats, keys."
)
"""What the published animator was tuned to be told. It is asked for JSON, and answers in the text form."""
ROWS_HEARD = 5
REROLL = Sampling(temperature=0.7, min_p=0.05)
_SUBJECT = re.compile(r"^(?:(?:an?|the) (?:person|man|woman|character|figure)|s?he|someone) ", re.IGNORECASE)
_SLOT = "\ue000"


def is_attitude(written: str) -> bool:
    """Whether what comes after this much of a program is its mood or its style: all that a push may shape."""
    *earlier, line = written.split("\n")
    if not earlier:
        return ":" not in line
    follows_clip_line = len(earlier) == 2 and earlier[1][:1].isdigit()
    return line.startswith("style") or (follows_clip_line and "style".startswith(line))


class ProgramWriter:
    def __init__(self, decoder: Decoder, base: PushVectors | None = None) -> None:
        """`base` is of the model that this one was tuned from, whose neurons the personas are."""
        self._decoder, self._reader = decoder, decoder.reader
        self._reader.steering = base or self._reader.steering
        self._grammar = program_grammar()
        if not self._reader.tokenizer.chat_template:
            raise Missing(f"{self._reader.model} can't write programs: it has no chat template.")

    def write(self, brief: Brief) -> Generator[Token, None, str]:
        seed, sampling = (brief.seed, REROLL) if brief.seed else ((0,), GREEDY)
        (draft,) = yield from self._decoder.draw(
            self.prompt(brief), self._grammar, [seed], brief.push, sampling, span=is_attitude
        )
        return draft.text

    def prompt(self, brief: Brief) -> Prompt:
        """In two parts, so that the system prompt is read only once."""
        turns = [
            {"role": "system", "content": SYSTEM},
            {"role": "user", "content": _SLOT},
        ]
        before, after = self._reader.tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        ).split(_SLOT)
        rows = [time_line(brief.time_s), *brief.lines[-ROWS_HEARD:]]
        rows.append(f"The character {_SUBJECT.sub('', brief.english.strip()).rstrip('.')}.")
        return [before, "\n".join(map(self._reader.plain, rows)) + after]
