"""Writes a move on a model that keeps to the scene by itself: one draft, from the character's own context."""

from collections.abc import Generator

import numpy as np

from core.models.messages.requests import Cue, SpeakerEvent, Tinted, Token
from core.models.runtime.decoder import Decoder, Draft, Sampling
from core.models.runtime.scorer import LogProbs
from core.models.speaker import line_rules
from core.models.speaker.draft_scoring import Candidate
from core.models.speaker.line_filter import LineFilter
from core.models.speaker.mind_actions import choose_action
from core.models.speaker.move_writer import LINE, NEXT, MoveWriter, as_shown
from core.models.speaker.script_page import ScriptPage, script_frames
from core.world.move import Action, Move
from grammars.move import one_of

TEMPERATURE, MIN_P = 0.7, 0.1
ATTEMPTS = 3
"""Another draft is written only while every one so far has a fault."""
LINES_RECALLED, OPENINGS_RECALLED = 16, 4
OPENING_NATS = 1.5
"""Against a line's first word, for each recent line that began with it."""
ECHO_NATS, ECHO_WORDS = 0.7, 2
"""Against a word, for each recent line in which it follows the last two. It doubles with each further one."""
OWN_ECHOES = 8
"""A phrase of the line itself counts as that many lines."""
ENOUGH_WORDS = 11
"""From so many words, a line ends with its sentence."""


class Mind(MoveWriter[ScriptPage]):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder)
        self._frames = script_frames(self._reader)

    def prepare(self) -> None:
        super().prepare()
        self._reader.histories.after(self._reader.parts([self._frames.before_scene]))

    def _page(self, cue: Cue) -> ScriptPage:
        return ScriptPage(cue, self._decoder, self._frames)

    def _candidates(self, page: ScriptPage) -> Generator[Token, None, list[Candidate]]:
        cue, candidates, checker = page.cue, list[Candidate](), _Checker(page, self._decoder)
        sampling = Sampling(TEMPERATURE, MIN_P, checker.reweigh, checker.veto)
        while len(candidates) < ATTEMPTS and all(each.fault for each in candidates):
            seeds = [(cue.seed, LINE, len(candidates))]
            tokens = self._decoder.draw(page.prompt(), page.grammar(), seeds, cue.push, sampling)
            (draft,) = yield from as_shown(page, tokens, len(candidates), [])
            candidates.append(checker.candidate(draft))
        return candidates

    def _measure(self, page: ScriptPage, number: int, draft: Draft) -> Generator[SpeakerEvent, None, None]:
        """One pass over the finished line is far cheaper than an unpushed twin at every step."""
        (plain,) = self._reader.score(page.prompt(), [draft.tokens])
        draft.logprobs = {at: each for at, each in draft.logprobs.items() if at < len(plain)}
        draft.unpushed = {at: float(plain[at]) for at in draft.logprobs}
        texts, tokens = self._decoder.spelt(draft.tokens), []
        for at, text in enumerate(texts):
            shift = draft.logprobs[at] - draft.unpushed[at] if at in draft.logprobs else None
            tokens.append(Token(number, page.shown(text) if at else text.lstrip(), shift))
        yield Tinted(number, tuple(tokens))

    def _act(self, page: ScriptPage, chosen: Candidate, random: np.random.Generator) -> tuple[Action, ...]:
        return choose_action(self._reader, page, chosen.to, chosen.line, random)

    def _answerer(self, page: ScriptPage, chosen: Candidate) -> str:
        names = {f" {page.names[each]}.": each for each in page.others}
        prompt, seeds = (
            [*page.after(chosen.to, chosen.line), "(The next to speak is"],
            [(page.cue.seed, NEXT)],
        )
        tokens = self._decoder.draw(prompt, one_of(names), seeds, page.cue.push, Sampling(TEMPERATURE))
        return names["".join(token.text for token in tokens)]


class _Checker:
    """Keeps one move's line short, clean and new. Each part has its guard."""

    def __init__(self, page: ScriptPage, decoder: Decoder) -> None:
        cue, encode = page.cue, decoder.reader.encode
        self._page, self._filter, self._guards = page, LineFilter(page), cue.guards
        spoken = [each.line for each in cue.record if isinstance(each, Move) and each.line.strip()]
        self._earlier = [*spoken[-LINES_RECALLED:], *cue.avoid] if cue.guards.repeat_guard else []
        self._runs = set().union(*(line_rules.runs(each, line_rules.LONGEST_RUN) for each in self._earlier))
        self._openings = [encode(page.lead + each)[0] for each in self._earlier[-OPENINGS_RECALLED:] if each]
        self._closing, self._encode = encode(page.closing)[-1], encode

    def reweigh(self, draft: Draft, logprobs: LogProbs) -> LogProbs:
        line = self._page.split(draft.text)[1]
        has_enough = len(line.split()) >= ENOUGH_WORDS
        if not line:
            np.subtract.at(logprobs, self._openings, OPENING_NATS)
        elif self._guards.taste and has_enough and line[-1] in ".!?" and not line_rules.breaks_off(line):
            logprobs[np.arange(len(logprobs)) != self._closing] = -np.inf
        elif self._guards.repeat_guard:
            self._discourage_echoes(line, logprobs)
        return logprobs

    def _discourage_echoes(self, line: str, logprobs: LogProbs) -> None:
        """Early in a phrase, while the sentence can still go another way and make sense."""
        for text, weight in [(line, OWN_ECHOES), *((each, 1) for each in self._earlier)]:
            for word, shared in line_rules.continuations(line, text).items():
                if shared >= ECHO_WORDS:
                    logprobs[self._encode(f" {word}")[0]] -= weight * ECHO_NATS * 2 ** (shared - ECHO_WORDS)

    def veto(self, text: str) -> bool:
        """A word is turned down if it is rude, or would complete a run of words that was said before."""
        line = self._page.split(text)[1]
        is_stale = tuple(line_rules.words(line)[-line_rules.LONGEST_RUN :]) in self._runs
        return (is_stale and line[-1:].isalpha()) or self._filter.is_rude(text)

    def candidate(self, draft: Draft) -> Candidate:
        page = self._page
        to, line = page.split(draft.text)
        fault = line_rules.fault(line, self._earlier, page.names[page.cue.who])
        if self._filter.is_rude(draft.text):
            fault = line_rules.FILTERED
        elif not self._guards.taste and fault != line_rules.REPEATS:
            fault = ""
        score = float(np.mean(list(draft.logprobs.values())))
        return Candidate(to, line, fault, score, draft, self._filter.has_filtered)
