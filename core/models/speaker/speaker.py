"""Writes one character's move: drafts a few lines, keeps the best, then chooses actions and who answers."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from core.base.errors import Stumped
from core.models.messages.requests import MIN_P, TEMPERATURE, Cue, SpeakerEvent, Token, Trace, Verdict
from core.models.runtime.decoder import Decoder, Draft, Sampling
from core.models.speaker.choose_actions import ActionChooser
from core.models.speaker.draft_scoring import Candidate, Judge
from core.models.speaker.line_rules import FILTERED, REPEATS, is_cut_short, repeats
from core.models.speaker.moods import MoodReader
from core.models.speaker.pages import page_maker
from core.models.speaker.prompt import Page
from core.models.speaker.topic import TopicReader
from core.world.move import Move
from grammars.move import THEN, line_grammar, one_of

DRAFTS = 4
ROUNDS = 3
"""More drafts are written only while every one so far has a fault."""
CUES_KEPT = 16
"""The drafts of so many moves are remembered, for their rerolls."""
ADDRESSEE_CHARS = 120
"""How much of a written line is read to tell whom it is for."""
_LINE, _ACTIONS, _NEXT = range(3)
"""Keep each choice's random numbers apart."""


class Speaker:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._reader = decoder, decoder.reader
        self.moods = MoodReader(self._reader)
        self._topics = TopicReader(self._reader)
        self._actions = ActionChooser(self._reader, self.moods)
        self._page = page_maker(self._reader)
        self._drawn: dict[Cue, tuple[list[Token], list[Candidate]]] = {}

    def speak(self, cue: Cue) -> Generator[SpeakerEvent, None, Move]:
        page = self._page(cue)
        if cue.line is None:
            candidates = yield from self._drafts(page, (yield from self._spares(page)))
        else:
            yield Token(0, cue.line)
            candidates = [Candidate(self._addressee(page, cue.line), cue.line)]
        best, chosen = min(enumerate(candidates), key=lambda pair: pair[1].rank)
        if chosen.fault == FILTERED:
            raise Stumped("The word filter stopped every draft. Lower the dose, or reroll.")
        for number, each in enumerate(candidates):
            yield Verdict(number, number == best, each.score, each.fault)
        if cue.traced and chosen.draft:
            yield self._trace(page, candidates, chosen.draft)
        random = np.random.default_rng([cue.seed % 2**64, _ACTIONS])
        recent = page.moves if cue.guards.repeat_guard else ()
        actions = self._actions.choose(cue, chosen.line, chosen.to, recent, random)
        yield Token(best, f" ({THEN.join(each.english(page.names) for each in actions)})", field="actions")
        answerer = chosen.to
        if page.is_crowd:
            answerer = self._answerer(page, chosen)
            yield Token(best, f" → {page.names[answerer]}", field="next")
        return Move(cue.who, chosen.to, answerer, chosen.line, actions)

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
        grammar = line_grammar(list(page.names.values()), page.lead, page.closing)
        if page.is_crowd:
            grammar = one_of(page.address(each) for each in page.listeners) + grammar
        shown, candidates = list[Token](), list(spares)
        while len(candidates) < len(spares) + DRAFTS * ROUNDS and all(each.fault for each in candidates):
            seeds = [
                (cue.seed, _LINE, len(candidates) + number) for number in range(DRAFTS if has_taste else 1)
            ]
            veto = judge.is_rude_or_stale if candidates else judge.is_rude
            sampling = Sampling(TEMPERATURE, MIN_P, judge.nudge if has_taste else None, veto)
            tokens = self._decoder.draw(
                page.prompt(), grammar, seeds, cue.push, sampling, cue.shifts or cue.traced
            )
            candidates += judge.score((yield from _shown(page, tokens, len(candidates), shown)))
        if judge.has_filtered:
            candidates = [replace(each, met_the_filter=True) for each in candidates]
        if not spares:
            self._drawn = dict([*self._drawn.items(), (cue, (shown, candidates))][-CUES_KEPT:])
        return candidates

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

    def _answerer(self, page: Page, chosen: Candidate) -> str:
        between, openings = page.handover()
        prompt = [*page.prompt(), page.written(chosen.to, chosen.line) + page.closing + between]
        seeds = [(page.cue.seed, _NEXT)]
        tokens = self._decoder.draw(prompt, one_of(openings), seeds, page.cue.push, Sampling(TEMPERATURE))
        return page.others[openings.index("".join(token.text for token in tokens))]


def _shown(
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
