"""Asks the animator for a take's program. A result of None means that the rule planner is used instead."""

from dataclasses import dataclass, replace

from core.base.errors import Cancel
from core.models.client import Writer
from core.models.messages.requests import Brief
from core.models.speaker.first_person import record_rows
from core.models.weights.adapters import lesson
from core.program.planning.sentence import Sentence, Step
from core.program.problems import BadProgram
from core.program.sketch import agrees, held_to, read_sketch, write_sketch
from core.program.sketch.timing import with_timing, without_timing
from core.scene.pipeline.perform import Moment
from core.scene.record.events import Job
from core.scene.record.take import Take
from grammars.shorthand import OPTIONS


@dataclass(frozen=True)
class Animating:
    models: Writer
    moment: Moment
    cancel: Cancel

    def staged(self, take: Take, lines: tuple[str, ...]) -> Job[Take | None]:
        """From the English of the take's sentence. `lines` are the record's last rows, its own too.

        No animator was taught `say` or `pause`. It sketches the other steps, and those go back among them.
        """
        if self.models.writes_programs:
            is_for_it = _is_for_a_model(take.sentence)
            return (yield from self._whole(take, take.sentence.english, lines)) if is_for_it else None
        asked = replace(take, sentence=without_timing(take.sentence))
        if not (asked.sentence.steps and _is_for_a_model(asked.sentence)):
            return None
        adapter, guess, english = self.models.adapter, self._guess(asked), asked.sentence.english
        if adapter is None or guess is None or not adapter.knows(asked.sentence):
            return None
        written, text = yield from self._sketch(asked, english, guess)
        if written is None or not (
            lesson(english, text) in adapter.taught or agrees(written, asked.sentence, exactly=True)
        ):
            return None
        timed = with_timing(written, take.sentence)
        return self.moment.sketched(take, timed) if timed else None

    def described(self, take: Take, words: str) -> Job[Take | None]:
        """From a person's own words, of which the take's sentence is as much as the rules understood.

        The animator always writes something. So it is not asked where the rules found a denial or something
        that can't be done, and it must keep the steps that they are sure of.
        """
        read, adapter = take.sentence, self.models.adapter
        understood, doubts = not read.unsupported, read.doubts
        if not _is_for_a_model(read) or not (understood or doubts.unknown):
            return None
        if self.models.writes_programs:
            made = yield from self._whole(take, words, tuple(record_rows([take.move], {}, take.who)))
            if made.program and not understood:
                first = made.program.beats[0]
                return replace(made, sentence=Sentence((Step(first.verb, first.args, words),)))
            return made
        if adapter is None or not (adapter.knows(read) and all(map(adapter.reads, doubts.unknown))):
            return None
        written, text = yield from self._sketch(take, words, self._guess(take))
        if written and lesson(read.english, text) not in adapter.taught:
            is_stray = understood and not agrees(written, read, exactly=False)
            written = None if is_stray else held_to(written, doubts.sure)
        return self.moment.sketched(replace(take, sentence=written), written) if written else None

    def _guess(self, take: Take) -> str | None:
        me = self.moment.world.people[take.who]
        return write_sketch(take.sentence, me.body.height, me.posture)

    def _sketch(self, take: Take, english: str, guess: str | None) -> Job[tuple[Sentence | None, str]]:
        me = self.moment.world.people[take.who]
        text = yield from self.models.sketch(english, _seed(take), guess, self.cancel)
        try:
            written = read_sketch(text, me.body.height, me.posture)
        except BadProgram:
            return None, text
        # A sketch holds beats alone, and "sadly" is no beat.
        return replace(written, moods=take.sentence.moods) if written.steps else None, text

    def _whole(self, take: Take, english: str, lines: tuple[str, ...]) -> Job[Take]:
        brief = Brief(english, self.moment.world.time_s, lines, take.push, _seed(take))
        text = yield from self.models.program(brief, self.cancel)
        made = self.moment.read(replace(take, program_by="model"), text)
        return replace(made, text=None) if made.program else made


def _is_for_a_model(sentence: Sentence) -> bool:
    """No animator was taught names, denials, or a verb that a sketch can't hold."""
    has_new_verb = any(step.verb not in OPTIONS for step in sentence.steps)
    return not (sentence.needs_a_world or sentence.doubts.denied or has_new_verb)


def _seed(take: Take) -> tuple[int, ...]:
    """A first program is greedy."""
    return (take.seed, take.body_attempt) if take.body_attempt else ()
