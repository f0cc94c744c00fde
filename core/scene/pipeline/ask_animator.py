"""Asks the animator for a take's program. A result of None means that the rule planner is used instead."""

from dataclasses import dataclass, replace

from core.base.errors import Cancel
from core.models.client import Writer
from core.models.messages.requests import Brief
from core.models.speaker.first_person import record_rows
from core.models.weights.adapters import lesson
from core.program.planning.sentence import Doubts, Sentence, Step
from core.program.problems import BadProgram
from core.program.sketch import agrees, draft_sketch, held_to, reaching, read_sketch
from core.program.sketch.timing import with_timing, without_timing
from core.scene.pipeline.perform import Moment
from core.scene.record.events import Job
from core.scene.record.take import Take
from core.scene.staging.stage import start_of
from core.world.move import Move
from core.world.world import LONE
from grammars.shorthand import IMPROVISE, MOVEMENTS, VARY
from grammars.vocabulary import GESTURES, VERBS

READINGS = 3
"""Sketches are sampled until one reaches the goals, and on a reroll also looks unlike the last."""


@dataclass(frozen=True)
class Animating:
    models: Writer
    moment: Moment
    cancel: Cancel

    def staged(self, take: Take, lines: tuple[str, ...]) -> Job[Take | None]:
        """From the English of the take's sentence. `lines` are the record's last rows, its own too."""
        if self.models.writes_programs:
            is_for_it = _is_plain(take.sentence)
            return (yield from self._whole(take, take.sentence.english, lines)) if is_for_it else None
        if (adapter := self.models.adapter) is None:
            return None
        # The line and its pauses go back among the steps of an animator that knows neither.
        asked = take.sentence if adapter.plays_scenes else without_timing(take.sentence)
        if not (asked.steps and adapter.knows(asked) and (guess := draft_sketch(asked))):
            return None
        english = prompt_for(take.move, asked) if adapter.plays_scenes else asked.english
        is_free, same = english.startswith(IMPROVISE), None
        for seed in _readings(take) if adapter.plays_scenes else [_seed(take)]:
            written, text = yield from self._sketch(take, english, seed, guess)
            if written and lesson(english, text) not in adapter.taught:
                written = reaching(written, asked, is_free)
            if written and (
                timed := written if adapter.plays_scenes else with_timing(written, take.sentence)
            ):
                made = self.moment.sketched(take, timed)
                if take.made != "body" or _outline(made) != _outline(take):
                    return made
                same = timed
        # Every reading was the last take over again, so the other hand does it.
        return self.moment.sketched(take, _other_handed(same, take.sentence)) if same else None

    def described(self, take: Take, words: str) -> Job[Take | None]:
        """From a person's own words, of which the take's sentence is as much as the rules understood.

        The animator always writes something. So it is not asked where the rules found something that it
        was not taught or that can't be done, and it must keep the steps that they are sure of.
        """
        read, adapter = take.sentence, self.models.adapter
        understood, doubts = not read.unsupported, read.doubts
        if not (understood or doubts.unknown):
            return None
        if self.models.writes_programs:
            if not _is_plain(read):
                return None
            made = yield from self._whole(take, words, tuple(record_rows([take.move], {}, take.who)))
            if made.program and not understood:
                first = made.program.beats[0]
                return replace(made, sentence=Sentence((Step(first.verb, first.args, words),)))
            return made
        if adapter is None or not (adapter.knows(read) and all(map(adapter.reads, doubts.unknown))):
            return None
        written, text = yield from self._sketch(take, words, _seed(take), draft_sketch(read))
        if written and lesson(read.english, text) not in adapter.taught:
            is_stray = understood and not agrees(written, read)
            written = None if is_stray else held_to(written, doubts.sure)
        return self.moment.sketched(replace(take, sentence=written), written) if written else None

    def _sketch(
        self, take: Take, english: str, seed: tuple[int, ...], guess: str | None
    ) -> Job[tuple[Sentence | None, str]]:
        world = self.moment.world
        alone = take.who == LONE and not world.set.things
        text = yield from self.models.sketch(english, seed, guess, alone, self.cancel)
        try:
            written = read_sketch(text, start_of(take.move, world, self.moment.names))
        except BadProgram:
            return None, text
        # A sketch holds beats alone, and neither "sadly" nor "without a smile" is one.
        doubts = Doubts(take.sentence.doubts.denied)
        return replace(written, moods=take.sentence.moods, doubts=doubts) if written.steps else None, text

    def _whole(self, take: Take, english: str, lines: tuple[str, ...]) -> Job[Take]:
        brief = Brief(english, self.moment.world.time_s, lines, take.push, _seed(take))
        text = yield from self.models.program(brief, self.cancel)
        made = self.moment.read(replace(take, program_by="model"), text)
        return replace(made, text=None) if made.program else made


def prompt_for(move: Move, staged: Sentence) -> str:
    """The order of actions that were typed or scripted is the director's. Any other is the animator's."""
    is_directed = any(action.text for action in move.actions) or not move.line
    return (VARY if is_directed else IMPROVISE) + staged.english


def _is_plain(sentence: Sentence) -> bool:
    """Whether it has no name, no denial and no deed. An animator of whole programs knows none of them."""
    has_a_deed = any(step.verb not in MOVEMENTS for step in sentence.steps)
    return not (sentence.needs_a_world or sentence.doubts.denied or has_a_deed)


def _seed(take: Take) -> tuple[int, ...]:
    """A first program is greedy."""
    return (take.seed, take.body_attempt) if take.body_attempt else ()


def _readings(take: Take) -> list[tuple[int, ...]]:
    return [(take.seed, take.body_attempt, number) for number in range(READINGS)]


def _other_handed(written: Sentence, staged: Sentence) -> Sentence:
    """With the hand changed in the first step for which staging left it open."""
    fixed, steps = {each.verb for each in staged.steps if "side" in each.args}, list(written.steps)
    for at, step in enumerate(steps):
        is_one_armed = step.verb != "gesture" or GESTURES[step.args["name"]]["arms"] == "one"
        if "side" in VERBS[step.verb].args and is_one_armed and step.verb not in fixed:
            steps[at] = replace(
                step, args={**step.args, "side": "R" if step.args.get("side") == "L" else "L"}
            )
            break
    return replace(written, steps=tuple(steps))


def _outline(take: Take) -> list[tuple[object, ...]]:
    """What the eye tells apart in two programs: the order, the overlap, the hand, and a size of a third."""
    beats = take.program.beats if take.program else ()
    return [
        (each.verb, each.after, each.args.get("side", "R"), round(3 * each.args.get("amount", 1)))
        for each in beats
    ]
