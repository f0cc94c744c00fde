"""The steps of writing one character's move: the line, then the actions, then who answers."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from core.base.errors import Stumped
from core.models.messages.requests import Cue, SpeakerEvent, Token, Trace, Verdict
from core.models.runtime.decoder import Decoder, Draft
from core.models.speaker.draft_scoring import Candidate
from core.models.speaker.line_rules import FILTERED, REPEATS, is_cut_short
from core.models.speaker.moods import MoodReader
from core.models.speaker.prompt import Page
from core.world.move import Action, Move
from grammars.move import THEN

ADDRESSEE_CHARS = 120
"""How much of a written line is read to tell whom it is for."""
LINE, ACTIONS, NEXT = range(3)
"""Keep each choice's random numbers apart."""
OwnPage = TypeVar("OwnPage", bound=Page)


class MoveWriter(ABC, Generic[OwnPage]):
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._reader = decoder, decoder.reader
        self.moods = MoodReader(self._reader)

    def prepare(self) -> None:
        """Read and measure what is the same for every scene. The engine stores it for later starts."""
        _ = self._reader.steering.medians, self.moods.bars, self.moods.listeners_bars

    def speak(self, cue: Cue) -> Generator[SpeakerEvent, None, Move]:
        page = self._page(cue)
        if cue.line is None:
            candidates = yield from self._candidates(page)
        else:
            yield Token(0, cue.line)
            candidates = [Candidate(self._addressee(page, cue.line), cue.line)]
        best, chosen = min(enumerate(candidates), key=lambda pair: pair[1].rank)
        if chosen.fault == FILTERED:
            raise Stumped("The word filter stopped every draft. Take the dose nearer to 0, or reroll.")
        for number, each in enumerate(candidates):
            yield Verdict(number, number == best, each.score, each.fault)
        if (cue.shifts or cue.traced) and cue.push and chosen.draft:
            yield from self._measure(page, best, chosen.draft)
        if cue.traced and chosen.draft:
            yield self._trace(page, candidates, chosen.draft)
        actions = self._act(page, chosen, np.random.default_rng([cue.seed % 2**64, ACTIONS]))
        if actions:
            english = THEN.join(each.english(page.names) for each in actions)
            yield Token(best, f" ({english})", field="actions")
        answerer = chosen.to
        if page.is_crowd:
            answerer = self._answerer(page, chosen)
            yield Token(best, f" → {page.names[answerer]}", field="next")
        return Move(cue.who, chosen.to, answerer, chosen.line, actions)

    @abstractmethod
    def _page(self, cue: Cue) -> OwnPage: ...

    @abstractmethod
    def _candidates(self, page: OwnPage) -> Generator[Token, None, list[Candidate]]: ...

    def _measure(self, page: OwnPage, number: int, draft: Draft) -> Iterable[SpeakerEvent]:
        """Find what the push changed in the chosen draft, unless that was measured as it was drawn."""
        return ()

    @abstractmethod
    def _act(self, page: OwnPage, chosen: Candidate, random: np.random.Generator) -> tuple[Action, ...]: ...

    @abstractmethod
    def _answerer(self, page: OwnPage, chosen: Candidate) -> str: ...

    def _trace(self, page: Page, candidates: list[Candidate], draft: Draft) -> Trace:
        steps = {
            "word_filter": candidates[-1].met_the_filter,
            "repeat_guard": any(each.fault == REPEATS for each in candidates),
            "taste": page.cue.guards.taste and candidates[0].draft is not draft,
            "length_limit": is_cut_short(page.split(draft.text)[1]),
        }
        places = range(len(draft.tokens))
        return Trace(
            page.cue.seed,
            "".join(page.prompt()),
            tuple(draft.tokens),
            tuple(self._reader.tokenizer.decode([token]) for token in draft.tokens),
            tuple(map(draft.logprobs.get, places)),
            tuple(map(draft.unpushed.get, places)),
            tuple(name for name, did in steps.items() if did),
        )

    def _addressee(self, page: Page, line: str) -> str | None:
        """Whom a line that is already written is for: whoever makes it likeliest."""
        if len(page.listeners) < 2:
            return next(iter(page.listeners), None)
        said = self._reader.plain(line)[:ADDRESSEE_CHARS]
        endings = [self._reader.encode(page.written(each, said).rstrip()) for each in page.listeners]
        scores = [row.sum() for row in self._reader.score(page.prompt(), endings, page.cue.push)]
        return page.listeners[int(np.argmax(scores))]


def as_shown(
    page: Page, tokens: Generator[Token, None, list[Draft]], first: int, shown: list[Token]
) -> Generator[Token, None, list[Draft]]:
    """The decoder's tokens without the record's own spacing, and numbered on from earlier rounds.

    They are added to `shown` too.
    """
    begun: set[int] = set()
    while True:
        try:
            token = next(tokens)
        except StopIteration as done:
            return done.value
        text = page.shown(token.text)
        if token.draft not in begun:
            text = text.lstrip()
        if text:
            begun.add(token.draft)
        shown.append(replace(token, draft=first + token.draft, text=text))
        yield shown[-1]
