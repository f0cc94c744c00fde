"""Performs a program or a sentence outside any scene, on one body that is alone in its `World`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.base.errors import BadInput, Cancel
from core.body.build import build_body
from core.body.look import Look
from core.checks.checker import check, rehearse
from core.checks.report import Report
from core.models.client import Models, ModelSource
from core.models.weights.profiles import Profile
from core.motion.capture.files import is_motion_file, stem_of
from core.motion.capture.importing import read_motion
from core.motion.capture.motion import Motion
from core.motion.capture.seat_warp import stools_for
from core.motion.capture.sittings import find_sittings
from core.motion.verbs.clips.clip import bare_program
from core.program.problems import BadProgram, Problem
from core.program.schema import Beat, Program
from core.program.syntax.parse import read_program_file
from core.scene.breakdown.asking import with_answers
from core.scene.breakdown.live import FIGURE, in_plain_words, read_live
from core.scene.breakdown.screenplay import Screenplay
from core.scene.breakdown.sheet import Reading
from core.scene.pipeline.ask_animator import Animating
from core.scene.pipeline.fallbacks import best_of, fallbacks
from core.scene.pipeline.perform import Moment, Performed
from core.scene.pipeline.warm_up import Crew, building, side_by_side
from core.scene.record.database import is_database
from core.scene.record.doses import Steering
from core.scene.record.events import Job, Moods
from core.scene.record.limits import MAX_LINE, MAX_SITUATION, limited
from core.scene.record.node import Node
from core.scene.record.scene import FPS
from core.scene.record.take import Take
from core.world.clip import Posed
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.things import Set
from core.world.world import LONE, World
from grammars.vocabulary import MAX_FRAMES

Evaluate = Callable[[Performance], Mapping[str, Posed]]
ERRAND_FRAMES = 300
"""Left for walking to a seat, when a long motion is cut to fit in a program."""


def perform_program(
    program: Program,
    look: Look,
    evaluate: Evaluate | None = None,
    cancel: Cancel = None,
    stage: Set | None = None,
) -> Job[tuple[Performance | None, Report]]:
    """Compile and check. With `evaluate`, the joints that it gives are scored in place of our own."""
    yield from side_by_side([building([look])], cancel)
    performance, report = rehearse(program, LONE, World.of_one(build_body(look), stage))
    if performance and evaluate:
        scored = check(performance, program, evaluate(performance))
        report = replace(scored, compile_s=report.compile_s, check_s=report.check_s)
    return performance, report


def perform_file(
    path: Path, look: Look, evaluate: Evaluate | None = None, cancel: Cancel = None, stage: Set | None = None
) -> Job[tuple[Performance | None, Report]]:
    """A program or a motion file. One that can't be read gives no performance, and its errors."""
    if is_motion_file(path):
        try:
            motion, _ = read_motion(path)
        except BadInput as bad:
            return None, Report(errors=(Problem("file", str(bad).removeprefix(f"{path}: ")),))
        return (yield from _perform_motion(motion, stem_of(path), look, evaluate, cancel, stage or Set()))
    if is_database(path):
        return None, Report(errors=(Problem("file", "this is a scene; `director show` gives its checks"),))
    try:
        program = read_program_file(path)
    except BadProgram as bad:
        return None, Report(errors=bad.problems)
    return (yield from perform_program(program, look, evaluate, cancel, stage))


def _perform_motion(
    motion: Motion, name: str, look: Look, evaluate: Evaluate | None, cancel: Cancel, stage: Set
) -> Job[tuple[Performance | None, Report]]:
    """One that sits walks to one of the set's seats. With no set, it is given the performer's."""
    program, notes = bare_program(motion, name), []
    if (sittings := find_sittings(motion)) and stage.things:
        cut = MAX_FRAMES - ERRAND_FRAMES
        beat = Beat("b0", "clip", {"name": name, "motion": motion}, start=0)
        program = Program(beats=(replace(beat, dur=cut) if motion.seconds * FPS > cut else beat,))
    elif sittings:
        yield from side_by_side([building([look])], cancel)
        stage = replace(stage, things=stools_for(build_body(look), sittings))
        notes = [f"{name} sits on a seat, so it is given a stool. With --set, it uses a seat of that set."]
    performance, report = yield from perform_program(program, look, evaluate, cancel, stage)
    return performance, replace(report, warnings=(*notes, *report.warnings))


def animate(
    text: str,
    look: Look,
    profile: Profile | None,
    *,
    line: str = "",
    steering: Steering | None = None,
    seed: int = 0,
    cancel: Cancel = None,
    models: Callable[[Profile], ModelSource] = Models,
) -> Job[Performed]:
    """The first take of a sentence that passes, or else the first tried. No profile means no model."""
    text = limited(text, "A sentence", MAX_SITUATION)
    move = Move(LONE, None, None, limited(line, "A line", MAX_LINE, may_be_empty=True), (Action(text=text),))
    opening = Node("opening")
    take = Take(opening.place, move, seed, line_by="user")

    def staged() -> tuple[Moment, Take]:
        moment = Moment(opening, World.of_one(build_body(look)), (), FPS)
        return moment, moment.staged(take)

    if profile is None:
        yield from side_by_side([building([look])], cancel)
        moment, take = staged()
        take = _restated(moment, take, read_live(text, moment.world, {}, LONE)[0])
        return best_of(moment, fallbacks(moment, take))
    steering = (steering or Steering()).checked(profile.speaker)
    push = steering.push(profile.speaker)
    with closing(models(profile)) as model:
        crew = Crew(profile, model, trusted=True)
        yield from crew.ready([look], cancel)
        moods = model.moods(move.line, push, cancel)
        yield Moods(moods)
        take = replace(take, model=profile.speaker, push=push, moods=moods, **steering._asdict())
        moment, take = staged()
        animated = yield from Animating(model, moment, cancel).described(take, text)
        if animated is None and take.sentence.doubts.unknown:
            loaded = partial(crew.loaded, cancel)
            readings = yield from with_answers(
                partial(read_live, text, moment.world, mover=LONE), {}, loaded, cancel
            )
            take = _restated(moment, take, readings)
    return best_of(moment, fallbacks(moment, take, animated))


def read_screenplay(screenplay: Screenplay, profile: Profile, cancel: Cancel = None) -> Job[Screenplay]:
    """With the model's reading of its directions."""
    with closing(Models(profile)) as model:
        return (
            yield from screenplay.read(partial(Crew(profile, model, trusted=True).loaded, cancel), cancel, {})
        )


def _restated(moment: Moment, take: Take, readings: Sequence[Reading]) -> Take:
    """As a script's reader has it, where the planner did not know the wording and can do all of that."""
    text = take.move.actions[0].text
    if not (take.sentence.doubts.unknown and (words := in_plain_words(text, readings, FIGURE))):
        return take
    staged = moment.staged(replace(take, move=replace(take.move, actions=(Action(text=words),))))
    if staged.sentence.unsupported:
        return take
    guessed = tuple(f"{why}: {words}" for each in readings for why in each.doubts)
    return replace(staged, move=take.move, sentence=replace(staged.sentence, unsupported=guessed))
