"""Writes a move on a small model: it drafts a few lines under nudges, and keeps the best."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from core.models.messages.requests import MIN_P, TEMPERATURE, Cue, Token
from core.models.runtime.decoder import Decoder, Sampling
from core.models.speaker.choose_actions import ActionChooser
from core.models.speaker.draft_scoring import Candidate, Judge
from core.models.speaker.line_rules import REPEATS, repeats
from core.models.speaker.move_writer import LINE, NEXT, MoveWriter, as_shown
from core.models.speaker.pages import page_maker
from core.models.speaker.prompt import Page
from core.models.speaker.topic import TopicReader
from core.world.move import Action
from grammars.move import one_of

DRAFTS = 4
ROUNDS = 3
"""More drafts are written only while every one so far has a fault."""
CUES_KEPT = 16
"""The drafts of so many moves are remembered, for their rerolls."""


class Speaker(MoveWriter[Page]):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder)
        self._topics = TopicReader(self._reader)
        self._actions = ActionChooser(self._reader, self.moods)
        self._pages = page_maker(decoder)
        self._drawn: dict[Cue, tuple[list[Token], list[Candidate]]] = {}

    def prepare(self) -> None:
        super().prepare()
        self._actions.prepare()

    def _page(self, cue: Cue) -> Page:
        return self._pages(cue)

    def _candidates(self, page: Page) -> Generator[Token, None, list[Candidate]]:
        return (yield from self._drafts(page, (yield from self._spares(page))))

    def _act(self, page: Page, chosen: Candidate, random: np.random.Generator) -> tuple[Action, ...]:
        recent = page.moves if page.cue.guards.repeat_guard else ()
        return self._actions.choose(page.cue, chosen.line, chosen.to, recent, random)

    def _spares(self, page: Page) -> Generator[Token, None, list[Candidate]]:
        """The first take's drafts, with those already heard ruled out. If forgotten, they are drawn again."""
        if page.cue.spares_of is None:
            return []
        first = replace(page.cue, seed=page.cue.spares_of, avoid=(), spares_of=None)
        if first in self._drawn:
            tokens, candidates = self._drawn[first]
            yield from tokens
        else:
            candidates = yield from self._drafts(self._page(first), [])
        heard = page.cue.avoid if page.cue.guards.repeat_guard else ()
        is_stale = [not each.fault and repeats(each.line, heard) for each in candidates]
        return [
            replace(each, fault=REPEATS) if stale else each
            for each, stale in zip(candidates, is_stale, strict=True)
        ]

    def _drafts(self, page: Page, spares: list[Candidate]) -> Generator[Token, None, list[Candidate]]:
        if not all(each.fault for each in spares):
            return spares
        cue, has_taste = page.cue, page.cue.guards.taste
        judge = Judge(self._reader, page, self._topics.pull(page) if has_taste else np.zeros(0, np.float32))
        shown, candidates = list[Token](), list(spares)
        while len(candidates) < len(spares) + DRAFTS * ROUNDS and all(each.fault for each in candidates):
            seeds = [
                (cue.seed, LINE, len(candidates) + number) for number in range(DRAFTS if has_taste else 1)
            ]
            veto = judge.is_rude_or_stale if candidates else judge.filter.is_rude
            sampling = Sampling(TEMPERATURE, MIN_P, judge.nudge if has_taste else None, veto)
            tokens = self._decoder.draw(
                page.prompt(), page.grammar(), seeds, cue.push, sampling, cue.shifts or cue.traced
            )
            candidates += judge.score((yield from as_shown(page, tokens, len(candidates), shown)))
        if judge.filter.has_filtered:
            candidates = [replace(each, met_the_filter=True) for each in candidates]
        if not spares:
            self._drawn = dict([*self._drawn.items(), (cue, (shown, candidates))][-CUES_KEPT:])
        return candidates

    def _answerer(self, page: Page, chosen: Candidate) -> str:
        between, openings = page.handover()
        prompt = [*page.prompt(), page.written(chosen.to, chosen.line) + page.closing + between]
        seeds = [(page.cue.seed, NEXT)]
        tokens = self._decoder.draw(prompt, one_of(openings), seeds, page.cue.push, Sampling(TEMPERATURE))
        return page.others[openings.index("".join(token.text for token in tokens))]
