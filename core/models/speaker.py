"""Writes one character's move: drafts a few lines, keeps the best, then chooses actions and who answers."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.errors import DirectorError
from core.models import lines
from core.models.actions import ActionChooser
from core.models.cue import Cue, SpeakerEvent, Token, Verdict
from core.models.decoder import Decoder, Draft, Sampling
from core.models.moods import MoodReader
from core.models.prompt import Page, frames
from core.models.reader import LogProbs, Prompt
from core.models.topic import TopicReader
from core.models.word_filter import is_blocked
from core.scene.move import Move
from grammars.move import THEN, answerers, line_grammar, one_of

DRAFTS = 4
ROUNDS = 3
"""More drafts are written only while every one so far has a fault."""
TEMPERATURE = 0.8
MIN_P = 0.06
ENOUGH_WORDS, TOO_MANY_WORDS = 7, 14
"""After a sentence, the line is ever likelier to end from the first count, and must end from the second."""
PER_WORD_OVER = 0.5
"""Nats."""
TOPIC_NATS = 1.5
RELEVANCE_WEIGHT, FLUENCY_WEIGHT, TOPIC_WEIGHT = 1.0, 0.5, 0.7
_LINE, _ACTIONS, _TO, _NEXT = range(4)
"""Keep each choice's random numbers apart."""


@dataclass(frozen=True)
class Candidate:
    to: str | None
    line: str
    fault: str = ""
    score: float = 0.0


class Speaker:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._reader = decoder, decoder.reader
        self.moods = MoodReader(self._reader)
        self._topics = TopicReader(self._reader)
        self._actions = ActionChooser(self._reader, self.moods)
        self._frames = frames(self._reader)
        self._newline = self._reader.encode("a\n")[-1]
        self._askers = [
            self._reader.encode(f" {w}")[0] for w in ["Why", "What", "How", "Where", "Who", "Did", "Do", "Are", "Can", "Have", "Is"]
        ]
        self._stops = [self._reader.encode(f"a{stop}")[-1] for stop in ".!?"]

    def speak(self, cue: Cue) -> Generator[SpeakerEvent, None, Move]:
        page = Page(cue, self._reader, self._frames)
        if cue.line is None:
            candidates = yield from self._drafts(page)
        else:
            candidates = [Candidate(self._addressee(page, cue.line), cue.line)]
            yield Token(0, cue.line)
        best = min(
            range(len(candidates)),
            key=lambda n: (lines.FAULTS.index(candidates[n].fault), -candidates[n].score),
        )
        chosen = candidates[best]
        if chosen.fault == lines.FILTERED:
            raise DirectorError(
                "The word filter stopped every draft of this line. Lower the dose, or reroll."
            )
        for number, each in enumerate(candidates):
            yield Verdict(number, number == best, each.score, each.fault)
        random = np.random.default_rng([cue.seed % 2**64, _ACTIONS])
        actions = self._actions.choose(cue, chosen.line, chosen.to, page.moves, random)
        yield Token(best, f" ({THEN.join(each.english(page.names) for each in actions)})", field="actions")
        answerer = chosen.to
        if page.is_crowd:
            answerer = self._answerer(page, chosen)
            yield Token(best, f" → {page.names[answerer]}", field="next")
        return Move(cue.who, chosen.to, answerer, chosen.line, actions)

    def _drafts(self, page: Page) -> Generator[Token, None, list[Candidate]]:
        cue = page.cue
        listeners = _listeners(page)
        grammar = line_grammar(list(page.names.values()))
        if page.is_crowd:
            grammar = one_of(page.address(each) for each in listeners) + grammar
        topic = self._topics.pull(page)
        veto = partial(_is_vetoed, page) if cue.filtered else None
        sampling = Sampling(TEMPERATURE, MIN_P, partial(self._reweigh, page, topic), veto)
        candidates: list[Candidate] = []
        while len(candidates) < DRAFTS * ROUNDS and all(each.fault for each in candidates):
            seeds = [(cue.seed, _LINE, len(candidates) + number) for number in range(DRAFTS)]
            tokens = self._decoder.draw(page.prompt(), grammar, seeds, cue.push, sampling, cue.shifts)
            drafts = yield from _shown(tokens, len(candidates))
            candidates += self._judge(page, topic, drafts)
        return candidates

    def _reweigh(self, page: Page, topic: LogProbs, draft: Draft, logprobs: LogProbs) -> LogProbs:
        """Lean to the situation's words, until the line has one, and to ending the line in good time."""
        if not topic[draft.tokens].any():
            logprobs += TOPIC_NATS * topic
        line = _split(page, draft.text)[1]
        count = len(line.split())
        if not line and _wants_question(page):
            logprobs[self._askers] += 2.0
        if line.endswith((".", "!", "?")) and not lines.breaks_off(line):
            logprobs[self._newline] += (
                99 if count >= TOO_MANY_WORDS else PER_WORD_OVER * (count - ENOUGH_WORDS)
            )
        elif count > TOO_MANY_WORDS:
            logprobs[self._stops] += min(PER_WORD_OVER * (count - TOO_MANY_WORDS), 3)
        return logprobs

    def _judge(self, page: Page, topic: LogProbs, drafts: list[Draft]) -> list[Candidate]:
        """A line is relevant when this scene makes it likelier than no scene does, under the same push."""
        cue = page.cue
        earlier = [*(move.line for move in page.moves if move.line), *cue.avoid]
        anywhere = self._reader.score(page.bare_prompt(), [draft.tokens for draft in drafts], cue.push)
        candidates = []
        for draft, bare in zip(drafts, anywhere, strict=True):
            to, line = _split(page, draft.text)
            here = np.array(list(draft.logprobs.values()))
            relevance = np.clip(here - bare[list(draft.logprobs)], -2, 4).sum() / (len(here) + 3)
            score = RELEVANCE_WEIGHT * relevance + FLUENCY_WEIGHT * here.mean() - lines.blemish(line, earlier)
            score += TOPIC_WEIGHT * topic[draft.tokens].max()
            score += 0.5 * ("?" in line and _wants_question(page))
            score += 0.6 * bool(page.moves and page.moves[-1].who == to and page.moves[-1].to == cue.who)
            fault = lines.fault(line, earlier, page.names[cue.who], filtered=False)
            if cue.filtered and _is_vetoed(page, draft.text):
                fault = lines.FILTERED
            candidates.append(Candidate(to, line, fault, float(score)))
        return candidates

    def _addressee(self, page: Page, line: str) -> str | None:
        """Whom a line that is already written is for: whoever makes it likeliest."""
        listeners = _listeners(page)
        if len(listeners) < 2:
            return listeners[0] if listeners else None
        said = self._reader.plain(line)[:200]
        endings = [self._reader.encode(f"{page.address(each)} {said}".rstrip()) for each in listeners]
        scores = [row.sum() for row in self._reader.score(page.prompt(), endings, page.cue.push)]
        return listeners[int(np.argmax(scores))]

    def _answerer(self, page: Page, chosen: Candidate) -> str:
        prompt: Prompt = [*page.prompt(), f"{page.address(chosen.to)} {self._reader.plain(chosen.line)}\n"]
        openings = answerers([page.names[each] for each in page.others])
        seeds = [(page.cue.seed, _NEXT)]
        tokens = self._decoder.draw(prompt, one_of(openings), seeds, page.cue.push, Sampling(TEMPERATURE))
        return page.others[openings.index("".join(token.text for token in tokens))]


def _wants_question(page: Page) -> bool:
    return len(page.moves) >= 2 and not any("?" in move.line for move in page.moves[-2:])


def _listeners(page: Page) -> list[str]:
    return [page.cue.to] if page.cue.to in page.others else page.others


def _split(page: Page, text: str) -> tuple[str | None, str]:
    """A draft's addressee, and as much of its line as there is."""
    if not page.is_crowd:
        return next(iter(page.others), None), " ".join(text.split())
    for each in sorted(page.others, key=lambda each: -len(page.names[each])):
        if text.startswith(page.address(each)):
            return each, " ".join(text.removeprefix(page.address(each)).split())
    return None, ""


def _is_vetoed(page: Page, text: str) -> bool:
    """The filter spares the cast's names, which are the director's choice."""
    line = _split(page, text)[1] + (" " if text.endswith((" ", "\n")) else "")
    for name in page.names.values():
        if is_blocked(name):
            line = line.replace(name, "")
    return is_blocked(line, finished=False)


def _shown(tokens: Generator[Token, None, list[Draft]], first: int) -> Generator[Token, None, list[Draft]]:
    """The decoder's tokens without the record's own spacing, and numbered on from earlier rounds."""
    begun: set[int] = set()
    while True:
        try:
            token = next(tokens)
        except StopIteration as done:
            return done.value
        text = token.text.rstrip("\n") if token.draft in begun else token.text.strip()
        if text:
            begun.add(token.draft)
        yield replace(token, draft=first + token.draft, text=text)
