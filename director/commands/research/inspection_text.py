"""An inspection of a persona, as rows of text."""

from collections.abc import Iterator, Sequence

from core.lab.neurons.readings import Equivalent, Firing, Inspection, Peak, SweepStep

PEAKS_IN_A_BLEND = 2
"""The lines shown for each of several neurons."""


def inspection_rows(found: Inspection) -> Iterator[str]:
    if found.neurons:
        yield f"Activations with no push, over {found.tokens:,} tokens of example lines:"
    else:
        yield "This push is along no neuron, so it has no activations to show."
    is_reversed = any(each.dose < 0 for each in found.doses)
    for each in found.neurons:
        yield from _firing(each, PEAKS_IN_A_BLEND if len(found.neurons) > 1 else None, is_reversed)
    yield ""
    ranges = {each.neuron: each.range for each in found.neurons}
    for step in found.doses:
        yield from _step(step, [_equivalent(each, ranges[each.neuron]) for each in step.adds])


def _firing(firing: Firing, count: int | None, is_reversed: bool) -> Iterator[str]:
    yield f"{firing.neuron}  {_span(firing.range)}, and {_span(firing.plain_range)} on the plain lines"
    yield from map(_peak, firing.most[:count])
    if is_reversed:
        yield "    and the other way:"
        yield from map(_peak, firing.least[:count])


def _peak(peak: Peak) -> str:
    line, start, end = peak.line, peak.start, peak.end
    return f"    {peak.activation:+7.2f}  {line[:start]}[{line[start:end]}]{line[end:]}"


def _step(step: SweepStep, equivalents: Sequence[str]) -> Iterator[str]:
    fluency = f"perplexity {step.perplexity:.1f}, {step.sound:.0%} of lines whole"
    yield f"dose {step.dose:g}  {fluency}  mood {step.mood}"
    yield from equivalents
    if step.promotes:
        yield f"    promotes: {'  '.join(step.promotes)}"
    yield from (f"    “{line}”" for line in step.lines)


def _equivalent(added: Equivalent, natural: tuple[float, float]) -> str:
    times = "" if added.times_peak is None else f": {added.times_peak:.1f} times its peak"
    return f"    adds {added.activation:+.1f} to {added.neuron}, whose range is {_span(natural)}{times}"


def _span(ends: tuple[float, float]) -> str:
    return "{:.2f} to {:.2f}".format(*ends)
