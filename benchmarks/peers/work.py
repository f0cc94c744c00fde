"""What a peer is given to do for one move: our prompts and grammars, from a scene that we have just made."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from outlines.types.dsl import Term

from core.models.animator.sketch_writer import sketch_prompt
from core.models.messages.requests import Cue
from core.models.runtime.scorer import Reader
from core.models.speaker.choose_actions import possible_actions
from core.models.speaker.prompt import Page, frames
from grammars.move import actions_grammar, line_grammar
from grammars.sketch import sketch_grammar


@dataclass(frozen=True)
class Work:
    line_prompt: str
    line_grammar: Term
    actions_prompt: str
    actions_grammar: Term
    mood_prompt: str
    sketch_prompt: str
    sketch_grammar: Term

    @classmethod
    def of(cls, reader: Reader, cue: Cue, line: str, english: str) -> "Work":
        page = Page(cue, reader, frames(reader))
        return cls(
            "".join(page.prompt()),
            line_grammar(list(page.names.values())),
            f'"{line}" Alex',
            actions_grammar(possible_actions(cue), [page.names[each] for each in page.others]),
            f'"{line}" she said. She sounded very',
            sketch_prompt(reader, english),
            sketch_grammar(),
        )


def timed(**stages: Callable[[], object]) -> dict[str, float]:
    seconds = {}
    for name, stage in stages.items():
        began = time.perf_counter()
        stage()
        seconds[name] = time.perf_counter() - began
    return seconds
