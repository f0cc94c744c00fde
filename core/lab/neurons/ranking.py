"""Ranks every neuron by what a small push of it would do to a persona's lines, and to its mood."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import torch

from core.base.progress import Progress
from core.lab.neurons.gradients import SlopeReader, Slopes
from core.lab.neurons.search import Search, shipped_lines, shipped_personas
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron, Push
from core.models.runtime.scorer import Reader
from core.models.speaker.moods import FLAT_LINES, WORDS, MoodReader, mood_prompt, mood_tokens

OPENING = "Ana: Well?\nBen:"
LINES_READ, LINE_TOKENS = 32, 40
"""More examples, and longer ones, cost time and change little."""
OTHERS_LINES = 2
"""So many of each shipped persona's lines join the plain ones as the contrast. Against plain lines alone,
the same few neurons for anything vivid win every search."""
MOST_BY_CONTRAST = 1.5
"""The most that a neuron's gain over the contrast counts for, over its gain on the examples alone."""
CANDIDATES, BLEND, FOR_MOOD = 12, 8, 2
"""How many neurons are listed; the size of a blend; and how many of it may be chosen for the mood."""
BLEND_DOSE = 0.36
MOOD_LINES = 3
MOOD_ENOUGH = 0.6
MOOD_TILT, MOST_TILT = 0.1, 3.0
"""A neuron's score gains this share for each standard deviation, up to three, that it moves the mood."""


@dataclass(frozen=True)
class Shortlist:
    candidates: Mapping[Neuron, float]
    """In the order in which to try them, each with its score on the examples as a share of the best one's."""
    blend: tuple[Neuron, ...]
    """Empty in a search for a single neuron."""


class Ranker:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._slopes, self._moods = reader, SlopeReader(reader), MoodReader(reader)
        self._opening = reader.part(OPENING, first=True)
        self._read: dict[str, Slopes] = {}

    def shortlist(self, search: Search) -> Generator[Progress, None, Shortlist]:
        others = [line for name in shipped_personas() for line in shipped_lines(name)[:OTHERS_LINES]]
        contrast = [line for line in (*shipped_lines("plain"), *others) if line not in search.lines]
        yield Progress(f"find {search.name}", f"{search.name}: reading the examples", 0.0)
        own = self._of(search.lines[:LINES_READ])
        yield Progress(f"find {search.name}", f"{search.name}: reading other lines, for contrast", 0.1)
        score, signs, spread = self._scored(own, self._of(contrast))

        def listed(*rankings: torch.Tensor) -> dict[Neuron, float]:
            """The rankings take turns."""
            turns = zip(*(self._best(each, signs, CANDIDATES) for each in rankings), strict=True)
            first, top = self._slopes.layers[0], score.max().clamp(min=1e-12)
            neurons = list(dict.fromkeys(chain.from_iterable(turns)))[:CANDIDATES]
            return {each: float(score[each.layer - first, each.index] / top) for each in neurons}

        if not search.mood:
            return Shortlist(listed(score), () if search.single else self._best(score, signs, BLEND))
        yield Progress(f"find {search.name}", f"{search.name}: ranking neurons by the mood too", 0.3)
        towards, _ = self._towards(search.mood, Push())
        tilt = (towards * signs / towards.std().clamp(min=1e-12)).clamp(-MOST_TILT, MOST_TILT)
        tilted = score * (1 + MOOD_TILT * tilt)
        singles, best = listed(score * towards * signs, tilted), self._best(tilted, signs, BLEND)
        if search.single:
            return Shortlist(singles, ())
        blend = best[:-FOR_MOOD]
        for _ in range(FOR_MOOD):
            # With the blend on, the slope is against whichever mood is really in the way.
            towards, share = self._towards(search.mood, Persona("", blend).push(BLEND_DOSE))
            if share < MOOD_ENOUGH:
                helpers = self._best(score**0.25 * towards * signs / spread**0.5, signs, BLEND + 1)
                blend += (next(each for each in helpers if each not in blend),)
        return Shortlist(singles, tuple(dict.fromkeys((*blend, *best)))[:BLEND])

    def _of(self, lines: Sequence[str]) -> Slopes:
        """Each line is read once, however many personas are searched for."""
        start = len(self._opening)

        def likelihood(logprobs: torch.Tensor, tokens: Sequence[int]) -> torch.Tensor:
            return logprobs[range(start - 1, len(tokens) - 1), tokens[start:]].sum()

        if new := [line for line in lines if line not in self._read]:
            said = (self._reader.encode(f" {self._reader.plain(line)}\n")[:LINE_TOKENS] for line in new)
            slopes = self._slopes.read([self._opening + each for each in said], start, likelihood)
            self._read |= zip(new, map(Slopes, slopes.gradients, slopes.outputs), strict=True)
        read = [self._read[line] for line in lines]
        return Slopes(
            torch.stack([each.gradients for each in read]), torch.stack([each.outputs for each in read])
        )

    def _scored(self, own: Slopes, contrast: Slopes) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For each [layer, neuron]: its score, which way to push it, and how much it sways any line.

        The score is how steadily it favours the examples, times its cosine with how they differ inside.
        """
        ours, theirs = self._by_neuron(own.gradients), self._by_neuron(contrast.gradients)
        gain, spread = ours.mean(0) - theirs.mean(0), (ours.var(0) + theirs.var(0)).sqrt().clamp(min=1e-12)
        apart = torch.nn.functional.normalize(own.outputs.mean(0) - contrast.outputs.mean(0), dim=-1)
        cosine = self._slopes.by_neuron(apart[None])[0]
        signs = torch.where(gain < 0, -1, 1)
        # A neuron that only spoils the other lines is no persona.
        gain = torch.minimum(gain.abs(), MOST_BY_CONTRAST * ours.mean(0) * signs).clamp(min=0)
        return gain / spread * (cosine * signs).clamp(min=0), signs, spread

    def _towards(self, mood: str, push: Push) -> tuple[torch.Tensor, float]:
        """Each neuron's slope of the mood's log-probability on flat lines, and that probability."""
        reader, wanted, shares = self._reader, list(WORDS).index(mood), []
        words, bars = mood_tokens(reader), torch.from_numpy(self._moods.bars).to(reader.network.device)

        def likelihood(logprobs: torch.Tensor, _tokens: Sequence[int]) -> torch.Tensor:
            moods = (torch.stack([logprobs[-1, each].mean() for each in words]) - bars).log_softmax(0)
            shares.append(moods[wanted].exp().item())
            return moods[wanted]

        prompts = (mood_prompt(reader, line) for line in FLAT_LINES[:MOOD_LINES])
        texts = [reader.part(line, first=True) + reader.encode(rest) for line, rest in prompts]
        slopes = self._slopes.read(texts, 1, likelihood, push)
        return self._by_neuron(slopes.gradients.mean(0)[None])[0], sum(shares) / len(shares)

    def _by_neuron(self, gradients: torch.Tensor) -> torch.Tensor:
        """For a dose of 1 of each."""
        medians = gradients.new_tensor(
            [self._reader.steering.medians[layer] for layer in self._slopes.layers]
        )
        return self._slopes.by_neuron(gradients) * medians[:, None]

    def _best(self, score: torch.Tensor, signs: torch.Tensor, count: int) -> tuple[Neuron, ...]:
        places = (divmod(at, score.shape[1]) for at in score.flatten().topk(count).indices.tolist())
        return tuple(Neuron(self._slopes.layers[at], index, int(signs[at, index])) for at, index in places)
