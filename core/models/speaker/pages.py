"""Which form of prompt a speaker continues, and the first-person form of the `qwen` profile."""

from collections.abc import Callable
from functools import partial

from core.models.messages.requests import Cue
from core.models.runtime.decoder import Decoder
from core.models.runtime.scorer import Prompt
from core.models.speaker.first_person import last_step, record_rows, time_line
from core.models.speaker.prompt import Page, frames
from core.models.speaker.script_page import ScriptPage, script_frames
from core.models.weights.profiles import FIRST_PERSON, WITH_MINDS


def page_maker(decoder: Decoder) -> Callable[[Cue], Page]:
    """Puts a cue into the words that this model's personas were found with."""
    reader = decoder.reader
    if reader.model in WITH_MINDS:
        return partial(ScriptPage, decoder=decoder, frames=script_frames(reader))
    if reader.model in FIRST_PERSON:
        return partial(FirstPersonPage, reader=reader, frames=("", ""))
    return partial(Page, reader=reader, frames=frames(reader))


class FirstPersonPage(Page):
    """Plain text with no chat template. It ends in the speaker's own open row: `[s3 I] "`."""

    lead, closing = "", '"'

    def prompt(self) -> Prompt:
        cue = self.cue
        about = (f"{self.names[each.id]}: {each.about}" for each in cue.cast if each.about)
        head = [time_line(cue.time_s), cue.situation, cue.setting, *about, self._introduction]
        record = record_rows(self.heard, self.all_names, cue.who, self.is_crowd)
        rows = [cue.standing, *self._private(), *record]
        return [self._lines(head), self._lines(rows) + self._opening()]

    def bare_prompt(self) -> Prompt:
        return [self._lines([time_line(0), "A room.", self._introduction]) + self._opening()]

    def address(self, to: str | None) -> str:
        if not self.is_crowd:
            return ""
        return f' to {self.names[to]}] "' if to in self.names else '] "'

    def handover(self) -> tuple[str, list[str]]:
        return f"\n[s{self._step}", [f" {self.names[each]} to " for each in self.others]

    def shown(self, text: str) -> str:
        return text.replace('"', "").replace("]", ":")

    @property
    def _introduction(self) -> str:
        others = " and ".join(self.names[each] for each in self.others)
        return f"I am {self.names[self.cue.who]}{f', with {others}' * bool(others)}."

    @property
    def _step(self) -> int:
        return last_step([*(move.who for move in self.moves), self.cue.who])

    def _opening(self) -> str:
        return f"[s{self._step} I" + ("" if self.is_crowd else '] "')

    def _lines(self, rows: list[str]) -> str:
        return "".join(f"{self._plain(row)}\n" for row in rows if row)
