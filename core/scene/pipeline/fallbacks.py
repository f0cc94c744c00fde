"""The one order in which programs are tried for a take, until one passes the checks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from core.program.planning.planner import safe_plan
from core.scene.pipeline.perform import Moment, Performed
from core.scene.record.take import Take

GUIDED_TRIES = 2
"""So many programs are tried in the model's mood before the mood is given up."""


def fallbacks(moment: Moment, take: Take, first: Take | None = None) -> Iterator[Take]:
    """The take with each program in turn:

    1. `first`, which is the animator's program or one that the take already has;
    2. the planner's beats in the take's mood (`guided`);
    3. the planner's beats with no mood (`planner`);
    4. the same without what the others were to do;
    5. standing still.

    What is left undone is listed under `unsupported`.
    """
    start = take.body_attempt
    if first:
        yield first
    for attempt in range(start + bool(first), start + GUIDED_TRIES):
        yield moment.planned(take, take.moods, attempt)
    yield (take := moment.planned(take, None, start + GUIDED_TRIES))
    if take.others:
        why = "no take with it passed the checks"
        dropped = (f"{moment.names[each.who]} {each.sentence.english}: {why}" for each in take.others)
        sentence = replace(take.sentence, unsupported=(*take.sentence.unsupported, *dropped))
        yield (take := replace(take, sentence=sentence, others=()))
    undone = f"{take.sentence.english}: no take of it passed the checks, so the character stays put"
    sentence = replace(take.sentence, steps=(), unsupported=(*take.sentence.unsupported, undone))
    yield replace(take, sentence=sentence, program=safe_plan(fps=moment.fps, seed=take.seed))


def best_of(moment: Moment, takes: Iterable[Take]) -> Performed:
    """The first take that passes, or else the first that plays, so that its failure can be seen.

    Standing still is chosen only if nothing else plays.
    """
    tried: list[Performed] = []
    for take in takes:
        failing = next((each for each in tried if each[1]), None)
        if failing and not take.sentence.steps:
            return failing
        tried.append(moment.perform(take))
        if tried[-1][0].report.ok:
            break
    return tried[-1]


def restaged(moment: Moment, take: Take) -> Performed:
    """The same line and actions from another moment. A director's own program stands if it still plays."""
    here = replace(moment.staged(take), made="restaged", origin=take.id)
    if take.program is None:
        return here, None
    if take.program_by == "user" and (performed := moment.perform(here))[1]:
        return performed
    is_still_right = take.program_by != "user" and here.sentence == take.sentence
    return best_of(moment, fallbacks(moment, here, here if is_still_right else None))
