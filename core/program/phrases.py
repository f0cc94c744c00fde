"""From ordinary English to a sentence. Every word is used, is filler, or is reported as not done."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.errors import BadInput
from core.program.blocking import MAX_STEPS, Blocking
from core.program.english import acting, legs, poses
from core.program.english.clause import Clause
from core.program.english.splitting import clauses_of
from core.program.english.words import LEG_VERBS, LEXICON, LIGHT_VERBS, VERBS
from core.program.sentence import Sentence, Step
from grammars import vocabulary

MAX_TEXT = 2000
LONGEST_HOLD_S = 40
MOOD_STRENGTH = 0.8
MOOD_STRENGTH_IN_A_SCENE = 0.6
"""Less, so that the speaker's persona still shows."""

_READERS = (
    *(acting.read_gesture, acting.read_face, acting.read_hand, legs.read_posture, legs.read_jump),
    *(acting.read_point, acting.read_look, poses.read_pose, legs.read_turn, legs.read_travel),
    *(acting.read_reach, acting.read_wait),
)
"""The first that takes a clause reads it, so the more particular come first."""
_NEGATION = "not|never|without|no longer|refuse"
_LAYERS = ("express", "look_at")
_POSTURES = ("crouch", "kneel", "sit", "lie", "stand")


def parse_sentence(text: str) -> Sentence:
    """What a lone figure does for `text`. What can't be done is in the result's `unsupported`."""
    if not text.strip():
        raise BadInput('the sentence is empty; try "waves, then walks 2 m"')
    plan = Blocking()
    read_into(plan, text)
    return plan.sentence()


def read_into(plan: Blocking, text: str) -> None:
    """Add the steps for `text` to a sentence in the making. Raises `BadInput` past `MAX_TEXT` characters."""
    if len(text) > MAX_TEXT:
        raise BadInput(f"a sentence is limited to {MAX_TEXT} characters, and this has {len(text)}")
    before = list(plan.steps), len(plan.unsupported)
    names = [other.name for other in plan.others.values()]
    _read_all(plan, clauses_of(text, names, plan.scene.own_name if plan.scene else ""))
    if before == (plan.steps, len(plan.unsupported)):
        _note(plan, text, "it names nothing to do", [])


def _read_all(plan: Blocking, clauses: list[Clause]) -> None:
    side, verb, last = None, "", ""
    for clause in _legs_first(_with_manner_joined(clauses)):
        if clause.has(_NEGATION) or len(plan.steps) > MAX_STEPS:
            continue
        if set(clause.left_over) <= {"repeat"} and not clause.mood:
            clause.text = last
        if side or "arm" in last or "hand" in last:
            limb = "arms" if side == "both" else "arm"
            clause.text = re.sub(
                r"\b(lower|drop|raise|lift|bring|put|bend) (?:it|them)\b", rf"\1 {limb}", clause.text
            )
        words = clause.text.split()
        own = next((word for word in words if word in VERBS - LIGHT_VERBS), "")
        clause.side, last = clause.side or (side if side != "both" else None), clause.text
        start, earlier = len(plan.steps), list(plan.steps)
        # "looks left, then right": a clause with no verb borrows the last one.
        borrowed = replace(clause, text=f"{verb} {clause.text}")
        is_read = bool(
            not own and verb and _is_understood(plan, borrowed) and _read(plan, clause := borrowed)
        )
        if not is_read and not _read(plan, clause):
            _note(plan, clause.said, "the planner knows no such movement", [])
            continue
        first = start - 1 if start and plan.steps[start - 1] is not earlier[-1] else start
        _finish(plan, clause, first, is_new=first == start)
        side, verb = clause.side, (own + " head" * ("head" in words) if own else verb)


def _with_manner_joined(clauses: list[Clause]) -> list[Clause]:
    """In "slowly and sadly, she bows", the words before the comma belong to the bow."""
    joined: list[Clause] = []
    waiting = ""
    for index, clause in enumerate(clauses):
        bare = replace(clause)
        bare.take_manner()
        is_manner = not bare.left_over and bare.text != clause.text and not bare.has("is|again")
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


def _is_understood(plan: Blocking, clause: Clause) -> bool:
    trial = replace(clause)
    return (
        _read(replace(plan, steps=list(plan.steps), unsupported=[], moods={}), trial) and not trial.left_over
    )


def _read(plan: Blocking, clause: Clause) -> bool:
    clause.take_side()
    if _substitute(plan, clause):
        return True
    if not (clause.left_over or clause.mood):
        return False
    # Waving overhead is beyond the gesture, but not beyond a pose.
    readers = (poses.read_pose,) if clause.has("wave") and clause.has("high|overhead|above|over head") else ()
    for reader in (*readers, *_READERS):
        fresh, done = replace(clause), 1
        if not reader(clause, plan):
            continue
        while done < (clause.times or 1) and len(plan.steps) <= MAX_STEPS:
            reader(replace(fresh), plan)
            done += 1
        return True
    return False


def _substitute(plan: Blocking, clause: Clause) -> bool:
    """Do what the lexicon gives in its place, if it gives anything."""
    for table in ("means", "nearest"):
        for words, instead in LEXICON[table].items():
            if not clause.has(words) or (table == "nearest" and _is_understood_plainly(plan, clause)):
                continue
            clause.take(words)
            inner = [replace(each, side=clause.side) for each in clauses_of(instead)]
            notes = len(plan.unsupported)
            _read_all(plan, inner * (clause.times or 1) if table == "means" else inner)
            del plan.unsupported[notes:]
            if table == "nearest":
                clause.text, clause.trouble = "", "that is not among the movements"
            return True
    return False


def _is_understood_plainly(plan: Blocking, clause: Clause) -> bool:
    """ "Throws her arms up" is no throw."""
    for reader in _READERS:
        trial = replace(clause)
        if reader(trial, replace(plan, steps=[], unsupported=[], moods={})):
            return not trial.left_over
    return False


def _finish(plan: Blocking, clause: Clause, first: int, is_new: bool) -> None:
    """Give the clause's steps its manner, and report what they leave out."""
    if clause.seconds and clause.seconds > LONGEST_HOLD_S:
        clause.seconds, clause.trouble = LONGEST_HOLD_S, f"one thing lasts at most {LONGEST_HOLD_S} s"
    for index in range(first, len(plan.steps)):
        step = plan.steps[index]
        seconds = clause.seconds if index == len(plan.steps) - 1 else None
        plan.steps[index] = replace(
            step, pace=clause.pace if clause.pace != 1 else step.pace, seconds=seconds or step.seconds
        )
    if (
        is_new
        and 0 < first < len(plan.steps)
        and _at_once(plan.steps[first - 1], plan.steps[first], clause.link)
    ):
        plan.steps[first] = replace(plan.steps[first], together=True)
    if (clause.mood and not any("mood" in step.args for step in plan.steps[first:])) or (
        clause.mood and len(plan.steps) == 1
    ):
        plan.moods[clause.mood] = MOOD_STRENGTH_IN_A_SCENE if plan.scene else MOOD_STRENGTH
    left = _without_subject(clause)
    if clause.trouble or left:
        why = clause.trouble or f"“{' '.join(left)}” is left out"
        _note(plan, clause.said, why, plan.steps[first:])


def _at_once(earlier: Step, later: Step, link: str) -> bool:
    if earlier.verb == later.verb or link == "then":
        return False
    if link == "and":
        return "express" in (earlier.verb, later.verb)
    has_legs = [vocabulary.VERBS[step.verb].legs for step in (earlier, later)]
    return not all(has_legs) and (earlier.verb not in _POSTURES or later.verb in _LAYERS)


def _without_subject(clause: Clause) -> list[str]:
    """The words left over, apart from an opening such as "the old sailor"."""
    typed = clause.said.split()
    subject = typed[1:3] if typed[:1] in (["a"], ["an"], ["the"]) else []
    return [word for word in clause.left_over if word not in subject or word in VERBS]


def _note(plan: Blocking, said: str, why: str, instead: list[Step]) -> None:
    shown = "".join(each if each.isprintable() else " " for each in said.strip()[:120])
    nearest = Sentence(
        tuple(replace(step, together=step.together and n > 0) for n, step in enumerate(instead[:4]))
    )
    plan.unsupported.append(f"{shown}: {why}; nearest: {nearest.english}{' …' * (len(instead) > 4)}")
