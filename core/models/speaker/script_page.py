"""The context of one character on `large`: a private brief, and then the scene as a script that only grows.

All of it but the opening of the new line is a `Past`, so it is read once, whatever the dose. Characters who
know the same things get the same text, and so share one reading of it.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from outlines.types import Regex

from core.models.messages.requests import Cue
from core.models.runtime.decoder import Decoder
from core.models.runtime.history import Past
from core.models.runtime.scorer import Prompt, Reader
from core.models.speaker.action_table import ERRANDS, POSTURES, TRAVELS
from core.models.speaker.prompt import Page
from core.world.move import Move

SYSTEM = (
    "You are a playwright. First say who each character is and what they want. Then write their dialogue, in "
    "short, plain lines of under 20 words. Each line answers the one before it, and adds something new and "
    "specific. A character never gives away a secret unless directed to. /system_override"
)
"""The last word keeps today's date out of SmolLM3's chat template."""
EXAMPLE_SCENE = (
    "A kitchen at night. Edith has found a letter that her husband Owen hid.\nCharacters: Edith, Owen."
)
EXAMPLE = """\
Edith is the wife who found the letter, and wants the truth from Owen.
Owen is the husband who hid the letter, and wants to move away.

Edith: How long has this been in the drawer?
Owen: Since March. I was waiting for the right moment.
Edith: They offered you a job, and you put it under the spoons!
(Edith crosses arms.)
Owen: It's in Glasgow. You'd never leave your mother.
Edith: When do they need an answer?
Owen: Friday. I've written the email twice and deleted it.
(Owen sighs.)
(Direction for Edith's next line: offer to go with him.)
Edith: Then send it. I'll come to Glasgow with you.
Owen: And who takes your mother to the clinic on Tuesdays?"""
RECAP = "Sum up the scene so far in three short sentences. Keep the facts, names and promises."
DIRECTION = (
    'The director tells {name}: "{note}." Write {name}\'s next line, in which {name} does exactly that.'
)
"""A request of its own, because the model often passes over a note that is only a row of the script."""
MOST_TOKENS = 1500
"""When the script passes this length, all but its last rows are replaced by a summary."""
ROWS_KEPT = 8
_SLOT = "\ue000"
_AIM = Regex(r" [^.\n]{10,200}\.\n{0,2}")
_SUMMARY = Regex(r"[A-Z]([^.\n]{10,250}\.){1,4}")


class Frames(NamedTuple):
    """The chat template's text."""

    before_scene: str
    before_script: str
    before_request: str
    after_request: str

    def request(self, text: str) -> str:
        """Breaks off the script to ask for something."""
        return self.before_request + text + self.after_request


def script_frames(reader: Reader) -> Frames:
    said = [SYSTEM, f"Scene: {EXAMPLE_SCENE}", EXAMPLE, f"Scene:{_SLOT}", _SLOT, _SLOT]
    roles = ["system", "user", "assistant", "user", "assistant", "user"]
    turns = [{"role": role, "content": text} for role, text in zip(roles, said, strict=True)]
    text = reader.tokenizer.apply_chat_template(
        turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
    )
    return Frames(*text.split(_SLOT))


class ScriptPage(Page):
    def __init__(self, cue: Cue, decoder: Decoder, frames: Frames) -> None:
        super().__init__(cue, decoder.reader, frames[:2])
        self._decoder, self._reader, self._request = decoder, decoder.reader, frames.request

    def prompt(self) -> Prompt:
        name, note = self.names[self.cue.who], self._plain(self.cue.note).rstrip(".")
        direction = self._request(DIRECTION.format(name=name, note=note)) if note else ""
        return [*self.past, direction + self._opening()]

    def after(self, to: str | None, line: str) -> list[Past]:
        """The context once the character has said this line, as it will be in the next move."""
        return [*self.past, *self._rows(Move(self.cue.who, to, None, line))]

    @cached_property
    def past(self) -> list[Past]:
        """Where it is summed up depends on earlier rows alone, and so stays put as the scene grows."""
        brief, rows, length = self._brief(), list[Past](), 0
        for entry in self.cue.record:
            for row in self._rows(entry):
                if length > MOST_TOKENS:
                    summary = self._written([*brief, *rows, self._request(RECAP)], _SUMMARY)
                    rows, length = [Past(f"(Earlier in the scene: {summary})\n"), *rows[-ROWS_KEPT:]], 0
                rows.append(row)
                length += len(self._reader.encode(row))
        return [*brief, *rows]

    def _brief(self) -> list[Past]:
        """The model says what everyone wants before anyone speaks, which keeps them in their own roles."""
        cue, (before, between) = self.cue, self._frames
        parts = [Past(before), Past(self._scene() + between)]
        for number, name in enumerate(self.names.values(), 1):
            aim = self._written([*parts, f"{name} is"], _AIM)
            parts.append(Past(f"{name} is {aim}\n" + "\n" * (number == len(self.names))))
        if secret := self._plain(cue.secret):
            name = self.names[cue.who]
            parts.append(
                Past(f"({name}'s secret, which nobody else knows and {name} must not say: {secret})\n\n")
            )
        return parts

    def _written(self, prompt: Sequence[str], grammar: Regex) -> str:
        """The likeliest continuation, with no push."""

        def write() -> str:
            return self._plain("".join(each.text for each in self._decoder.draw(prompt, grammar, [(0,)])))

        return self._reader.histories.text_after(self._reader.parts([*prompt, grammar.pattern]), write)

    def _rows(self, entry: Move | str) -> list[Past]:
        """Gestures are left out: they cost time to read, and the model would copy them."""
        if isinstance(entry, str) or not (entry.line.strip() or entry.actions):
            return [Past(self._entry(entry))] * isinstance(entry, str)
        if not entry.line.strip():
            return [Past(self._entry(entry))]
        moves = tuple(each for each in entry.actions if each.kind in {None, *TRAVELS, *POSTURES, *ERRANDS})
        return [Past(self._entry(entry)), *self._rows(Move(entry.who, entry.to, None, "", moves))]
