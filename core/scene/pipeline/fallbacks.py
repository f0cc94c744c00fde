"""The one order in which programs are tried for a take, until one passes the checks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from core.program.planning.planner import safe_plan
from core.program.planning.sentence import Sentence, Step
from core.scene.pipeline.perform import Moment, Performed
from core.scene.pipeline.remedies import mended
from core.scene.record.take import Take

GUIDED_TRIES = 2
"""So many programs are tried in the model's mood before the mood is given up."""
Place = tuple[int, int]
"""Of a step: whose sentence it is in, where 0 is the mover's, and its index there."""


def fallbacks(moment: Moment, take: Take, first: Take | None = None) -> Iterator[Take]:
    """The take with each program in turn:

    1. `first`, which is the animator's program or one that the take already has;
    2. the planner's beats in the take's mood (`guided`);
    3. the planner's beats with no mood (`planner`);
    4. with the same steps done another way (see `remedies`), in the mood and then with none;
    5. without each step that fails, the mover's or another's, in the mood and then with none;
    6. standing still.

    What is left undone is listed under `unsupported`.
    """
    start = take.body_attempt
    if first:
        yield first
    for attempt in range(start + bool(first), start + GUIDED_TRIES):
        yield moment.planned(take, take.moods, attempt)
    yield (take := moment.planned(take, None, start + GUIDED_TRIES))
    if whole := mended(moment, take):
        if whole.moods:
            yield moment.planned(whole, whole.moods, whole.body_attempt)
        yield whole
    if kept := _what_passes(moment, take):
        take = _with_only(moment, take, kept)
        if take.moods:
            yield moment.planned(take, take.moods, take.body_attempt)
        yield take
    elif take.others:
        take = _with_only(moment, take, _steps_of(take)[: len(take.sentence.steps)])
    undone = f"{take.sentence.english}: no take of it passed the checks, so the character stays put"
    sentence = replace(take.sentence, steps=(), unsupported=(*take.sentence.unsupported, undone))
    yield replace(take, sentence=sentence, program=safe_plan(fps=moment.fps, seed=take.seed))


def _steps_of(take: Take) -> list[Place]:
    sentences = [take.sentence, *(each.sentence for each in take.others)]
    return [(part, index) for part, each in enumerate(sentences) for index in range(len(each.steps))]


def _what_passes(moment: Moment, take: Take) -> list[Place]:
    """Of a take that fails, the steps that pass together. They are added by halves, the earlier first."""

    def with_halves(kept: list[Place], failing: list[Place]) -> list[Place]:
        middle = len(failing) // 2
        for half in (failing[:middle], failing[middle:]) if middle else ():
            tried = kept + half
            # With all of the first half kept, the second would only make what failed again.
            is_new = not set(failing) <= set(tried)
            passes = is_new and moment.perform(_with_only(moment, take, tried))[0].report.ok
            kept = tried if passes else with_halves(kept, half)
        return kept

    return with_halves([], _steps_of(take))


def _with_only(moment: Moment, take: Take, kept: list[Place]) -> Take:
    """The planner's take of those steps, with the rest under `unsupported`."""
    unsupported = list(take.sentence.unsupported)

    def shortened(part: int, sentence: Sentence, name: str = "") -> Sentence:
        steps, has_lead = list[Step](), False
        for index, step in enumerate(sentence.steps):
            has_lead &= step.together
            if (part, index) in kept:
                steps.append(replace(step, together=has_lead))
                has_lead = True
            else:
                unsupported.append(f"{name} {step.english}: no take with it passed the checks".lstrip())
        return replace(sentence, steps=tuple(steps))

    own = shortened(0, take.sentence)
    parts = [
        replace(each, sentence=shortened(part, each.sentence, moment.names[each.who]))
        for part, each in enumerate(take.others, 1)
    ]
    others = tuple(each for each in parts if each.sentence.steps)
    take = replace(take, sentence=replace(own, unsupported=tuple(unsupported)), others=others)
    return moment.planned(take, None, take.body_attempt)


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
