"""Measures a persona's neurons on the example lines, and expresses a dose in their activations."""

from collections.abc import Generator, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.progress import Progress
from core.lab.neurons.readings import Equivalent, Firing, Peak
from core.lab.neurons.search import shipped_lines, shipped_personas
from core.models.personas.push import Neuron, Push
from core.models.runtime.scorer import Reader

MOST_TOKENS = 1500
LINES_A_PASS = 8
PEAKS = 5
OPENING = '"'
"""Read before each line, and not measured: some activations are huge at a first token, whatever it is."""


class _Line(NamedTuple):
    tokens: list[int]
    is_plain: bool


def measure_firing(
    reader: Reader, neurons: Sequence[Neuron]
) -> Generator[Progress, None, tuple[int, tuple[Firing, ...]]]:
    """The number of tokens that were measured, and each neuron's firing. One reading serves all of them."""
    if not neurons:
        return 0, ()
    for each in neurons:
        each.check(reader.network.shape, reader.model)
    opening, places = reader.part(OPENING, first=True), [(each.layer, each.index) for each in neurons]
    lines, activations = list(_lines(reader, len(opening))), []
    for start in range(0, len(lines), LINES_A_PASS):
        yield Progress("firing", "Reading the example lines", start / len(lines))
        rows = [opening + each.tokens for each in lines[start : start + LINES_A_PASS]]
        activations += [each[len(opening) :].numpy() for each in reader.network.activations(rows, places)]
    yield Progress("firing", "Read the example lines", 1.0)
    firings = tuple(
        _firing(reader, neuron, lines, [each[:, at] for each in activations])
        for at, neuron in enumerate(neurons)
    )
    return sum(map(len, activations)), firings


def equivalents(reader: Reader, push: Push, firings: Sequence[Firing]) -> Iterator[Equivalent]:
    """The change of each neuron's activation that would write what the push adds along it."""
    peaks = {each.neuron: max(map(abs, each.range)) for each in firings}
    for each in push.directions:
        if not (isinstance(neuron := each.axis, Neuron) and each.dose and str(neuron) in peaks):
            continue
        if length := reader.network.written_length(neuron.layer, neuron.index):
            added = neuron.sign * each.dose * reader.steering.medians[neuron.layer] / length
            peak = peaks[str(neuron)]
            yield Equivalent(str(neuron), added, abs(added) / peak if peak else None)


def _lines(reader: Reader, opening: int) -> Iterator[_Line]:
    """The plain lines, and then one of each persona's in turn, for as long as the tokens last."""
    plain, room = shipped_lines("plain"), MOST_TOKENS
    in_turn = (line for each in zip_longest(*map(shipped_lines, shipped_personas())) for line in each if line)
    for number, line in enumerate((*plain, *in_turn)):
        tokens = reader.encode(line)
        if (room := room - opening - len(tokens)) < 0:
            return
        yield _Line(tokens, number < len(plain))


def _firing(reader: Reader, neuron: Neuron, lines: Sequence[_Line], activations: Sequence[NDArray]) -> Firing:
    def peaks(sign: int) -> Iterator[Peak]:
        for number in np.argsort([-(sign * each).max() for each in activations], kind="stable")[:PEAKS]:
            tokens, at = lines[number].tokens, int((sign * activations[number]).argmax())
            line = reader.tokenizer.decode(tokens)
            before, through = (reader.tokenizer.decode(tokens[:end]) for end in (at, at + 1))
            start = len(through) - len(through[len(before) :].lstrip())
            yield Peak(float(activations[number][at]), line, start, len(through))

    plain = [each for line, each in zip(lines, activations, strict=True) if line.is_plain]
    most, least = tuple(peaks(neuron.sign)), tuple(peaks(-neuron.sign))
    return Firing(str(neuron), _range(activations), _range(plain), most, least)


def _range(activations: Sequence[NDArray]) -> tuple[float, float]:
    joined = np.concatenate(activations)
    return float(joined.min()), float(joined.max())
