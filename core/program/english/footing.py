"""Parses clauses about places, ways of walking, lasting poses and the feet. These only work in a scene.

A clause is read here only if one of the patterns covers the whole of it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from core.program.english.clause import Clause
from core.program.english.legs import person
from core.program.english.things import mentioned
from core.program.planning import footing
from core.program.planning.footing import WALL, Target
from core.program.planning.step_builder import Named, StepBuilder

Planner = Callable[..., str | None]
"""Given the plan and a pattern's targets, adds the steps, or says why it can't. None leaves it to others."""

_SLOTS = {"{who}": r"(@\d|them)", "{thing}": r"((?!@|them$).+?)", "{any}": "(.+?)"}
_BY = "(?:by|beside|next to|near)"
_RUN = "(?:run|dash|sprint|race)"


def _place(where: str, posture: str = "stand") -> Planner:
    return partial(footing.do, "place", where=where, posture=posture)


_WORDINGS: Sequence[tuple[str, Planner]] = (
    (f"{_RUN}(?: up| over)? to {{thing}}", footing.run_to),
    (f"{_RUN} up to {{who}}", footing.run_to),
    ("lunge (?:at|for|toward) {any}", partial(footing.do, "lunge")),
    ("back(?: up)? (?:to|against|toward) {any}", partial(footing.do, "back", way="to")),
    ("back (?:away|off) from {any}", partial(footing.do, "back", way="from")),
    # The wall has no one place to step towards.
    (f"(?:take 1 )?step toward (?!{WALL}$){{any}}", footing.step_toward),
    (r"(?:step|stand|come|get) between (@\d) {who}", _place("between")),
    ("(?:stand|step) behind {any}", partial(footing.behind, "stand")),
    ("stand (?:beside|next to) {who}", _place("beside")),
    ("follow {who}", _place("after")),
    ("(?:leave|exit|go out) with {who}", footing.leave_with),
    ("(?:walk|go|cross) with {who} to {thing}", footing.walk_with),
    ("circle {any}", partial(footing.do, "circle")),
    ("(?:cross|walk across) room", footing.cross_the_room),
    ("turn (?:to|toward) {thing}", footing.turn_to),
    (f"kneel(?: down)? {_BY} {{any}}", _place("by", "kneel")),
    (f"(?:crouch|squat)(?: down)? {_BY} {{any}}", _place("by", "crouch")),
    ("(?:crouch|squat|duck)(?: down)? behind {any}", partial(footing.behind, "crouch")),
    (f"sit(?: down)? on floor {_BY} {{any}}", _place("by", "sit")),
    ("sit(?: down)? on floor against {thing}", _place("against", "sit")),
    ("bend over {any}", partial(footing.do, "bend")),
    ("bend down", partial(footing.do, "bend")),
    ("(?:lie(?: down| back)?|stretch out) (?:on|in) {thing}", footing.lie_on),
    ("(?:sit|perch)(?: up| down)? on(?: edge of)? {thing}", footing.perch_on),
    ("sit up(?: straight)?", footing.sit_up),
    ("(?:put|lay|rest) head(?: down)? on {thing}", footing.head_down),
    ("put feet up(?: on {thing})?", footing.feet_up),
    ("put feet down|uncross legs", footing.feet_down),
    ("stretch (?:legs out|out legs)", partial(footing.settle, "legs_out")),
    ("cross legs", partial(footing.settle, "crossed")),
    ("(?:draw|pull) (?:up knees|knees up)", partial(footing.settle, "knees_up")),
    ("slump|slouch", partial(footing.settle_if_seated, "slump")),
    ("(?:lean|sit) back", partial(footing.settle_if_seated, "back")),
    ("kick {thing}", partial(footing.do, "kick")),
    ("stamp(?:(?: 1)? foot| feet)?", partial(footing.do, "foot", how="stamp")),
    ("tap(?: 1)? foot", partial(footing.do, "foot", how="tap")),
    ("wipe feet", partial(footing.do, "foot", how="wipe")),
    ("(?:stand|rise)(?: up)? on tiptoe", partial(footing.do, "foot", how="tiptoe")),
    ("dance(?: with {who})?", footing.dance),
    ("spin around", footing.spin),
)
_PATTERNS = [
    (re.compile(re.sub(r"\{\w+\}", lambda slot: _SLOTS[slot[0]], words)), planner)
    for words, planner in _WORDINGS
]


def read_footing(clause: Clause, plan: StepBuilder) -> bool:
    if (reading := _reading(clause, plan) if plan.scene else None) is None:
        return False
    for _ in range(clause.take_times() or 1):
        if (why := reading(plan)) is None:
            return False
        clause.trouble = why or clause.trouble
    clause.text = ""
    return True


def _reading(clause: Clause, plan: StepBuilder) -> Callable[[StepBuilder], str | None] | None:
    if _follows_out(clause, plan):
        return footing.follow_out
    if clause.text == "lean back" and replace(clause).take_smallness():
        return None  # A slight lean passes, and is no way of sitting.
    for pattern, planner in _PATTERNS:
        if found := pattern.fullmatch(clause.text):
            targets = [_target(replace(clause, text=words), plan) for words in found.groups() if words]
            if all(targets):
                return lambda plan: planner(plan, *targets)
    return None


def _target(words: Clause, plan: StepBuilder) -> Target | None:
    """What all of these words name."""
    if words.text == WALL:
        return Named(WALL, WALL, "fixed", plan.place)
    found = person(words, plan) or next(iter(mentioned(words, plan)), None)
    return None if words.text else found


def _follows_out(clause: Clause, plan: StepBuilder) -> bool:
    """Whether they are to follow someone who has left."""
    found = re.fullmatch(r"follow\w* (.+?)(?: out)?", clause.shown.casefold())
    return bool(found and plan.scene and found[1] in (each.casefold() for each in plan.scene.absent))
