"""Parses English into a `Sentence`. Every word is used, ignored as filler, or reported as unsupported."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from core.base.errors import BadInput
from core.program.english import (
    acting,
    examining,
    footing,
    legs,
    poses,
    sounds,
    stowing,
    things,
    timing,
    travel,
    uses,
)
from core.program.english.clause import NUMBER, Clause
from core.program.english.clothes import read_clothes
from core.program.english.declared import read_declared
from core.program.english.delivery import without_delivery
from core.program.english.doubt import misleads
from core.program.english.handwork import read_handwork
from core.program.english.splitting import clauses_of
from core.program.english.touches import read_touch
from core.program.english.words import DETERMINERS, LEG_VERBS, LEXICON, LIGHT_VERBS, VERBS
from core.program.planning import named_targets
from core.program.planning.sentence import Sentence, Step
from core.program.planning.step_builder import ADULT_HEIGHT_M, MAX_STEPS, Note, StepBuilder
from grammars import vocabulary

MAX_TEXT = 2000
LONGEST_HOLD_S = 40
MAIN_VERB_WORTH = 3
"""Leaving a clause's verb out is as bad as leaving out this many more words."""
MOOD_STRENGTH = 0.8
MOOD_STRENGTH_IN_A_SCENE = 0.6
"""Less, so that the speaker's persona still shows."""

Reader = Callable[[Clause, StepBuilder], bool]

_PARTICULAR: tuple[Reader, ...] = (
    stowing.read_stowing,
    sounds.read_hearing,
    read_touch,
    read_clothes,
    read_handwork,
    uses.read_use,
    examining.read_examining,
    read_declared,
    things.read_thing,
)
"""What one of these reads is never put into other words."""
_READERS: tuple[Reader, ...] = (
    *(*_PARTICULAR, timing.read_still),
    *(acting.read_gesture, acting.read_face, acting.read_hand, legs.read_posture, legs.read_jump),
    *(acting.read_point, acting.read_look, poses.read_pose, legs.read_turn, travel.read_travel),
    *(acting.read_reach, timing.read_pause, acting.read_wait, timing.read_say),
)
"""The more particular come first."""
_LAYERS = ("express", "look_at")
_THE_OTHER_LIMB = re.compile(
    r"^(?:(?:rais|lift|lower|drop)\w* (?:the |his |her )?|(?:the|his|her) )(?:left|right|other)$"
)
_NO_SUCH, _NOTHING = "there is no such movement", "it names nothing to do"
_WHY_NOT = {
    "negated": "it says only what is not done",
    "unfinished": "it says that this does not quite happen",
    "asked": "it only asks about this",
    "other": "this is what someone else does",
}
_IMPOSSIBLE = "|".join(LEXICON["impossible"])
_SAME_FACE = {"laugh": "smile", "frown": "angry"}
"""Whoever is said not to laugh is not given a mood's smile either."""


def parse_sentence(
    text: str, height_m: float = ADULT_HEIGHT_M, find_motion: Callable[[str], str | None] = lambda _: None
) -> Sentence:
    """What a lone figure of that height does for `text`. What it can't do is in `unsupported`."""
    if not text.strip():
        raise BadInput('the sentence is empty; try "waves, then walks 2 m"')
    plan = StepBuilder(height_m, find_motion=find_motion)
    read_into(plan, text)
    return plan.sentence()


def is_a_pause(text: str) -> bool:
    """Whether all that a direction says is that nobody speaks for a while: "A long silence."."""
    plan = StepBuilder()
    read_into(plan, text[:MAX_TEXT])
    return [step.verb for step in plan.steps] == ["pause"] and not plan.notes


def read_into(plan: StepBuilder, text: str) -> None:
    """Add the steps for `text` to a sentence in the making. Raises `BadInput` past `MAX_TEXT` characters."""
    if len(text) > MAX_TEXT:
        raise BadInput(f"a sentence is limited to {MAX_TEXT} characters, and this has {len(text)}")
    before = list(plan.steps), len(plan.notes)
    names, scene = [other.name for other in plan.others.values()], plan.scene
    if plan.has_line:
        text, delivery = without_delivery(text, names)
        plan.delivery = plan.delivery or delivery
        if delivery and not text:
            return
    clauses = clauses_of(text, names, scene.own_name, scene.pronoun) if scene else clauses_of(text)
    _read_all(plan, clauses)
    if before == (plan.steps, len(plan.notes)) and not (clauses and plan.steps):
        if not any(clause.denial for clause in clauses):
            _note(plan, text, _NOTHING)
        elif scene is None:
            _note(plan, text, _WHY_NOT["negated"])


def _read_all(plan: StepBuilder, clauses: list[Clause]) -> None:
    last, verb, so_far = Clause("", ""), "", list[Clause]()
    for clause in _legs_first(_with_manner_joined(clauses)):
        if len(plan.steps) > MAX_STEPS:
            continue
        if clause.denial:
            _deny(plan, clause)
            continue
        if clause.left_over == ["repeat"] and so_far:
            _read_all(plan, so_far * (clause.times or 1))
            continue
        so_far.append(replace(clause))
        clause = _completed(plan, clause, last, verb)
        last, earlier = replace(clause), list(plan.steps)
        verb = _verb(clause) + " head" * bool(clause.has("head")) or verb
        if not _read(plan, clause):
            _note_unread(plan, clause)
            continue
        # A pose may have joined the one before it.
        is_new = not earlier or plan.steps[len(earlier) - 1] is earlier[-1]
        _finish(plan, clause, len(earlier) - (not is_new), is_new)
        last.side = clause.side


def _verb(clause: Clause) -> str:
    return next((word for word in clause.text.split() if word in VERBS - LIGHT_VERBS), "")


def _deny(plan: StepBuilder, clause: Clause) -> None:
    """Take no step, and record what is denied, so that no mood and no staging does it anyway."""
    if clause.denial != "negated" or clause.mood or _verb(clause):
        plan.denied.add("other")
    if clause.denial != "other":
        faces = {key for key, words in LEXICON["faces"].items() if clause.has(words)}
        faces |= {acting.MOOD_FACES[clause.mood]} if clause.mood else set()
        plan.denied |= faces | {_SAME_FACE.get(key, key) for key in faces}
    if clause.denial == "negated" and not clause.has("away|down|around"):
        if clause.has("look|glance|stare|watch|face|meet .*(?:eyes?|gaze)") and not clause.mood:
            plan.denied |= {"look", "turn"}
        elif clause.has("turn|move|budge|stir|approach|come"):
            plan.denied.add("turn")
    # Not waving is done as asked. Almost waving is not.
    if clause.denial and (clause.denial != "negated" or clause.has(NUMBER)):
        _note(plan, clause.shown, _WHY_NOT[clause.denial])


def _completed(plan: StepBuilder, clause: Clause, last: Clause, verb: str) -> Clause:
    """The clause with what it leaves unsaid: "does it again", "lowers it", "looks left, then right"."""
    text = last.text if set(clause.left_over) <= {"repeat"} and not clause.mood else clause.text
    if limb := last.has("(?:arm|hand)s?"):
        text = f"{clause.text} {limb[0]}" if _THE_OTHER_LIMB.match(clause.said.removesuffix(" one")) else text
        text = re.sub(r"\b(lower|drop|raise|lift|bring|put|bend) (?:it|them)\b", rf"\1 {limb[0]}", text)
    clause = replace(clause, text=text, side=clause.side or (last.side if last.side != "both" else None))
    borrowed = replace(clause, text=f"{verb} {text}")
    return borrowed if verb and not _verb(clause) and _is_understood(plan, borrowed) else clause


def _with_manner_joined(clauses: list[Clause]) -> list[Clause]:
    """In "slowly and sadly, she bows", the words before the comma belong to the bow."""
    joined: list[Clause] = []
    waiting = ""
    for index, clause in enumerate(clauses):
        bare = replace(clause)
        bare.take_manner()
        is_manner = (
            not (bare.left_over or bare.denial) and bare.text != clause.text and not bare.has("is|again")
        )
        if is_manner and joined and clause.link == "and":
            joined[-1].text += f" {clause.text}"
        elif is_manner and index + 1 < len(clauses):
            waiting += f" {clause.text}"
        else:
            joined.append(replace(clause, text=clause.text + waiting))
            waiting = ""
    for clause in joined:
        clause.take_manner()
    return joined


def _legs_first(clauses: list[Clause]) -> Iterator[Clause]:
    """Of things done at once, what the legs do leads: "waves while sitting" sits, and then waves."""
    groups: list[list[Clause]] = []
    for clause in clauses:
        if clause.link != "while" or not groups:
            groups.append([])
        groups[-1].append(clause)
    for group in groups:
        links = [clause.link for clause in group]
        ordered = sorted(group, key=lambda clause: not LEG_VERBS & set(clause.text.split()))
        yield from (replace(clause, link=link) for clause, link in zip(ordered, links, strict=True))


def _is_understood(plan: StepBuilder, clause: Clause) -> bool:
    trial = replace(clause)
    return _read(plan.copy(), trial) and not trial.left_over


def _best_reader(plan: StepBuilder, clause: Clause) -> tuple[Reader | None, int]:
    """The first of the readers that leave the fewest words unused, and how many that is."""
    best, fewest = None, sys.maxsize
    for reader in _READERS:
        trial = replace(clause)
        if fewest and reader(trial, plan.copy()):
            unused = len(trial.left_over) + MAIN_VERB_WORTH * (_verb(clause) in trial.left_over)
            best, fewest = (reader, unused) if unused < fewest else (best, fewest)
    return best, fewest


def _read(plan: StepBuilder, clause: Clause) -> bool:
    """Add the steps of the first reading that would not mislead. Returns whether there is one."""
    clause.take_side()
    for reading in _readings(plan, clause):
        tried, trial = replace(clause), plan.copy()
        if reading(tried, trial) and not misleads(tried, is_alone=plan.scene is None):
            vars(clause).update(vars(tried))
            plan.adopt(trial)
            return True
    return False


def _readings(plan: StepBuilder, clause: Clause) -> Iterator[Reader]:
    """The ways to read a clause, the most exact first."""
    yield footing.read_footing
    if clause.has(_IMPOSSIBLE):
        yield _read_motion
        return
    reader, unused = _best_reader(plan, clause) if clause.left_over or clause.mood else (None, 1)
    is_particular = reader in _PARTICULAR
    if not is_particular:
        yield partial(_substitute, "means")
    if unused:
        yield _read_motion
    if unused and not is_particular:
        yield partial(_substitute, "nearest")
    if reader:
        yield partial(_repeated, reader)


def _read_motion(clause: Clause, plan: StepBuilder) -> bool:
    motion, clause.text = plan.find_motion(clause.said), ""
    return bool(motion and not named_targets.play(plan, motion))


def _repeated(reader: Reader, clause: Clause, plan: StepBuilder) -> bool:
    fresh = replace(clause)
    reader(clause, plan)
    # A reader that can count has taken `times`.
    for _ in range((clause.times or 1) - 1):
        reader(replace(fresh), plan)
    return True


def _substitute(table: str, clause: Clause, plan: StepBuilder) -> bool:
    """Do what one of the lexicon's tables gives in the clause's place, if it gives anything."""
    instead = next((instead for words, instead in LEXICON[table].items() if clause.take(words)), None)
    if instead is None or (table == "nearest" and set(clause.left_over) - {"them", "hand"}):
        return False
    notes = len(plan.notes)
    _read_all(plan, [replace(each, side=clause.side) for each in clauses_of(instead)] * (clause.times or 1))
    del plan.notes[notes:]
    if table == "nearest":
        clause.trouble = _NO_SUCH
    return True


def _finish(plan: StepBuilder, clause: Clause, first: int, is_new: bool) -> None:
    """Give the clause's steps its manner, and report what they leave out."""
    if clause.seconds and clause.seconds > LONGEST_HOLD_S:
        clause.seconds, clause.trouble = LONGEST_HOLD_S, f"one thing lasts at most {LONGEST_HOLD_S} s"
    for index in range(first, len(plan.steps)):
        step = plan.steps[index]
        # "Blinks twice" times each blink; a walk round a corner has one length in all.
        seconds = clause.seconds if index == len(plan.steps) - 1 or step.verb == "express" else None
        plan.steps[index] = replace(
            step, pace=clause.pace if clause.pace != 1 else step.pace, seconds=seconds or step.seconds
        )
    new = plan.steps[first:]
    if is_new and first and new:
        earlier = plan.steps[first - 1]
        plan.steps[first] = replace(new[0], together=_at_once(earlier, new[0], clause.link))
        if clause.link == "while" and all(vocabulary.VERBS[each.verb].travels for each in (earlier, new[0])):
            clause.trouble = clause.trouble or "the legs do one thing at a time"
        elif clause.link == "while" and earlier.verb == new[0].verb and not plan.steps[first].together:
            clause.trouble = clause.trouble or "these two can't be done at once"
    if clause.pace != 1 and new and all(vocabulary.VERBS[step.verb].one_speed for step in new):
        clause.trouble = clause.trouble or "that has only one speed"
    # A walk that has its own mood leaves the rest of a longer sentence as it is.
    if clause.mood and (len(plan.steps) == 1 or not any("mood" in step.args for step in new)):
        plan.moods[clause.mood] = MOOD_STRENGTH_IN_A_SCENE if plan.scene else MOOD_STRENGTH
    left = _without_subject(clause) + clause.how_much.split()
    if clause.trouble:
        _note(plan, clause.shown, clause.trouble, plan.steps[first:])
    elif left:
        why = f"“{clause.quoted(left) or clause.shown}” is left out"
        _note(plan, clause.shown, why, plan.steps[first:], _unknown(clause))


def _at_once(earlier: Step, later: Step, link: str) -> bool:
    if link == "then":
        return False
    if earlier.verb == later.verb:
        return link == "while" and _can_overlap(earlier, later)
    if link == "and":
        return "express" in (earlier.verb, later.verb)
    has_legs = [vocabulary.VERBS[step.verb].legs for step in (earlier, later)]
    return not all(has_legs) and (earlier.verb not in vocabulary.POSTURES or later.verb in (*_LAYERS, "say"))


def _can_overlap(first: Step, second: Step) -> bool:
    """Two faces mix, and a gesture of the head goes with one of the arms."""
    if first.verb != "gesture":
        return first.verb == "express"
    return sum(vocabulary.GESTURES[step.args["name"]]["arms"] == "none" for step in (first, second)) == 1


def _without_subject(clause: Clause) -> list[str]:
    """The words left over, apart from an opening such as "the old sailor"."""
    typed = clause.said.split()
    subject = typed[1:3] if typed[:1] in (["a"], ["an"], ["the"]) else []
    return [word for word in clause.left_over if word not in subject or word in VERBS]


def _unknown(clause: Clause) -> str:
    """The clause, if the animator may know its wording. It can't do the impossible, or convert lengths."""
    whole = Clause("", " ".join(word.base for word in clause.words if word.base not in DETERMINERS))
    return "" if whole.has(f"{_IMPOSSIBLE}|{NUMBER} (?:feet|foot|inch|inches|yard)") else clause.shown


def _note_unread(plan: StepBuilder, clause: Clause) -> None:
    if legs.may_be_a_fib(clause, plan):
        _note(plan, clause.shown, "it may mean telling a lie, so write “lies down” for the posture")
    else:
        _note(plan, clause.shown, _NO_SUCH if clause.left_over else _NOTHING, unknown=_unknown(clause))


def _note(plan: StepBuilder, said: str, why: str, instead: Sequence[Step] = (), unknown: str = "") -> None:
    steps = tuple(replace(step, together=step.together and n > 0) for n, step in enumerate(instead[:4]))
    done = f"nearest: {Sentence(steps).english}{' …' * (len(instead) > 4)}" if steps else "nothing is done"
    message = f"{said.strip()[:120]}: {why}; {done}"
    message = "".join(each if each.isprintable() else " " for each in message)
    plan.notes.append(Note(message, unknown, tuple(instead)))
