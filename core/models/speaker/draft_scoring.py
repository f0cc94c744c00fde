"""One move's taste in lines: how drafts are nudged while they grow, and how they are scored when done."""

from dataclasses import dataclass, field

import numpy as np

from core.models.runtime.decoder import Draft
from core.models.runtime.scorer import LogProbs, Reader
from core.models.speaker import line_rules
from core.models.speaker.line_filter import LineFilter
from core.models.speaker.prompt import Page

# Nudges, in nats.
TOPIC_NATS = 1.5
QUESTION_NATS = 2.0
SHOUT_BACK_NATS = 2.5
"""Against "!" in answer to a line that has one. It is catching, and soon everybody shouts."""
PER_WORD_NATS = 0.5
MAX_STOP_NATS = 3.0
ENOUGH_WORDS, TOO_MANY_WORDS = 5, 13
"""After a sentence, the line is ever likelier to end from the first count, and must end from the second."""
QUESTION_WORDS = ("Why", "What", "How", "Where", "Who", "Did", "Do", "Are", "Can", "Have", "Is")
QUESTION_EVERY = 3
"""After this many lines with no question, one is encouraged: it gives the other something to answer."""

# Scores, where relevance counts once.
FLUENCY_WEIGHT = 0.6
TOPIC_BONUS, QUESTION_BONUS, REPLY_BONUS = 0.7, 0.5, 0.6
TOKEN_GAIN = (-2.0, 4.0)
"""Nats that one token can add to relevance, so that copying one rare word does not decide."""
SHORT_LINE_TOKENS = 3
"""Added to a line's length when averaging: a two-word line is weak evidence."""
FORCED_STOP = -4.0
"""A final stop with a lower log-probability was the nudge's idea, not the model's."""


@dataclass(frozen=True)
class Candidate:
    to: str | None
    line: str
    fault: str = ""
    score: float = 0.0
    draft: Draft | None = field(default=None, compare=False)
    met_the_filter: bool = False
    """Whether the filter turned down a token while it and its rivals were drawn."""

    @property
    def rank(self) -> tuple[int, float]:
        """Lower is better."""
        return line_rules.FAULTS.index(self.fault), -self.score


class Judge:
    def __init__(self, reader: Reader, page: Page, topic: LogProbs) -> None:
        self._reader, self._page, self._topic = reader, page, topic
        spoken = [move.line for move in page.moves if move.line.strip()]
        self._earlier = [*spoken, *page.cue.avoid] if page.cue.guards.repeat_guard else []
        self.filter = LineFilter(page)
        self._heard_runs = set().union(*(line_rules.runs(each, 3) for each in self._earlier))
        recent = spoken[-QUESTION_EVERY:]
        self._wants_question = len(recent) == QUESTION_EVERY and "?" not in "".join(recent)
        self._was_shouted_at = any("!" in move.line and move.who != page.cue.who for move in page.moves[-1:])
        self._askers = [reader.encode(page.lead + word)[0] for word in QUESTION_WORDS]
        self._closing = reader.encode(f"a{page.closing}")[-1]
        self._stops = {stop: reader.encode(f"a{stop}")[-1] for stop in ".!?"}

    def nudge(self, draft: Draft, logprobs: LogProbs) -> LogProbs:
        """Lean to the subject until the line has a word of it, off worn words, and to ending in good time."""
        line = self._page.split(draft.text)[1]
        count = len(line.split())
        has_subject = self._topic[draft.tokens].max(initial=0) > 0
        logprobs += TOPIC_NATS * (np.minimum(self._topic, 0) if has_subject else self._topic)
        if self._was_shouted_at:
            logprobs[self._stops["!"]] -= SHOUT_BACK_NATS
        if not line and self._wants_question:
            logprobs[self._askers] += QUESTION_NATS
        if line.endswith((".", "!", "?")) and not line_rules.breaks_off(line):
            if count >= TOO_MANY_WORDS:
                logprobs[np.arange(len(logprobs)) != self._closing] = -np.inf
            logprobs[self._closing] += PER_WORD_NATS * (count - ENOUGH_WORDS)
        elif count > TOO_MANY_WORDS:
            hurry = min(PER_WORD_NATS * (count - TOO_MANY_WORDS), MAX_STOP_NATS)
            logprobs[list(self._stops.values())] += hurry
        return logprobs

    def is_rude_or_stale(self, text: str) -> bool:
        """The stricter veto, for when a whole round of drafts has failed."""
        line = self._page.split(text)[1]
        is_repeat = text.endswith(self._page.closing) and line_rules.repeats(line, self._earlier)
        return (
            is_repeat or tuple(line_rules.words(line)[-3:]) in self._heard_runs or self.filter.is_rude(text)
        )

    def score(self, drafts: list[Draft]) -> list[Candidate]:
        """A line is relevant when this scene makes it likelier than no scene does, under the same push.

        So a persona's own words count neither for it nor against it.
        """
        page, faults = self._page, [self._fault(draft) for draft in drafts]
        if not page.cue.guards.taste:
            grave = (fault if fault in (line_rules.REPEATS, line_rules.FILTERED) else "" for fault in faults)
            return [
                Candidate(*page.split(each.text), fault, draft=each)
                for each, fault in zip(drafts, grave, strict=True)
            ]
        # A score only ranks drafts with the same fault, so the others are not read.
        least = min(faults, key=line_rules.FAULTS.index)
        rivals = [draft.tokens for draft, fault in zip(drafts, faults, strict=True) if fault == least]
        anywhere = iter(self._reader.score(page.bare_prompt(), rivals, page.cue.push))
        return [
            self._candidate(draft, next(anywhere), fault)
            if fault == least
            else Candidate(*page.split(draft.text), fault, draft=draft)
            for draft, fault in zip(drafts, faults, strict=True)
        ]

    def _fault(self, draft: Draft) -> str:
        page = self._page
        if self.filter.is_rude(draft.text):
            return line_rules.FILTERED
        fault = line_rules.fault(page.split(draft.text)[1], self._earlier, page.names[page.cue.who])
        # Some tokenizers write the final stop and the closing as one token.
        stop = len(draft.tokens) - (2 if draft.tokens[-1] == self._closing else 1)
        is_cut = draft.logprobs.get(stop, 0) < FORCED_STOP
        return fault or (line_rules.BREAKS_OFF if is_cut else "")

    def _candidate(self, draft: Draft, anywhere: LogProbs, fault: str) -> Candidate:
        page = self._page
        to, line = page.split(draft.text)
        here = np.array(list(draft.logprobs.values()))
        gains = np.clip(here - anywhere[list(draft.logprobs)], *TOKEN_GAIN)
        is_reply = any((move.who, move.to) == (to, page.cue.who) for move in page.moves[-1:])
        score = (
            gains.sum() / (len(gains) + SHORT_LINE_TOKENS)
            + FLUENCY_WEIGHT * here.mean()
            + TOPIC_BONUS * (self._topic[draft.tokens].max() + self._topic[draft.tokens].min())
            + QUESTION_BONUS * (self._wants_question and "?" in line)
            + REPLY_BONUS * (is_reply and page.is_crowd)
            - line_rules.blemish(line, self._earlier)
        )
        return Candidate(to, line, fault, float(score), draft)
