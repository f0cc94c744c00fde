"""Has a model that was tuned on our text form, such as the `qwen` profile's, write a whole program."""

import re
from collections.abc import Generator

from core.errors import Missing
from core.models.cue import LINES_HEARD, Brief, Token
from core.models.decoder import GREEDY, Decoder, Sampling
from core.models.reader import Prompt
from grammars.program import program_grammar

SYSTEM = """\
You animate one character. Answer with a motion program in its text form, and nothing else.
The body is {body.height_m:.2f} m tall. Its eyes are {body.eyes_m:.2f} m above the floor and its shoulders \
{body.shoulders_m:.2f} m. An arm is {body.arm_m:.2f} m long to the wrist, and a leg {body.leg_m:.2f} m.
Lengths are metres and angles degrees, at {fps} frames a second. Z is up. The character starts at the \
origin and faces -Y, with +X to its left."""
POSTURES = {"crouch": "crouching", "kneel": "kneeling", "sit": "sitting", "lie": "lying down"}
REROLL = Sampling(temperature=0.7, min_p=0.05)
_SUBJECT = re.compile(r"^(?:(?:an?|the) (?:person|man|woman|character|figure)|s?he|someone) ", re.IGNORECASE)
_SLOT = "\ue000"


def is_attitude(written: str) -> bool:
    """Whether what comes after this much of a program is its mood or its style: all that a push may shape."""
    *earlier, line = written.split("\n")
    return line.startswith("style") if earlier else ":" not in line


class ProgramWriter:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._reader = decoder, decoder.reader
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
        """In two parts, so that each body's system prompt is read only once."""
        turns = [
            {"role": "system", "content": SYSTEM.format(body=brief.body, fps=brief.fps)},
            {"role": "user", "content": _SLOT},
        ]
        before, after = self._reader.tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        ).split(_SLOT)
        minutes, seconds = divmod(round(brief.time_s), 60)
        rows = [f"Time: {minutes}:{seconds:02}.", *brief.lines[-LINES_HEARD:]]
        if brief.posture in POSTURES:
            rows.append(f"The character is {POSTURES[brief.posture]}.")
        rows.append(f"The character {_SUBJECT.sub('', brief.english.strip()).rstrip('.')}.")
        return [before, "\n".join(map(self._reader.plain, rows)) + after]
