"""Parses clauses about things in the set. These only work in a scene."""

import re
from dataclasses import replace
from functools import partial

from core.program.english.clause import MORE, Clause
from core.program.english.legs import person
from core.program.english.tokens import plain_words
from core.program.planning import actions, named_targets
from core.program.planning.floor import distance
from core.program.planning.step_builder import Named, StepBuilder
from grammars.vocabulary import SET_ACTIONS

ARMS_LENGTH, LOW_REACH, HIGH_REACH = 0.27, 0.62, 0.78
"""Where a hand goes that reaches towards a thing, as shares of the body's height."""
_WALKS = "walk|go|run|step|move|cross|head|come|hurry|wander|stroll|approach|return"
_COMES_BACK = (
    f"(?:(?:{_WALKS}|storm|rush|bursts?|sneak|slips?|creep)(?: back)? (?:back|in|into)|(?:is|get) back|return"
    "|(?:re[ -]?)?(?:enter|appear)s?|rejoins?(?: them)?)(?: again)?"
)
_PREMISES = "room|scene|stage|house|flat|apartment|building|office|kitchen|shop|bar|pub|caf[eé]|restaurant"
_ALSO_CALLED = {
    "seat": "seat",
    "sofa": "bench",
    "couch": "sofa bench",
    "stairs": "steps",
    "desk": "table",
    "cup": "mug",
    "mug": "cup",
    "coffee": "cup mug",
    "tea": "cup mug",
    "drink": "glass cup mug",
    "note": "letter",
    "paper": "letter",
    "telephone": "phone",
    "key": "keys",
    "parcel": "box",
}
"""Words for a role or a kind."""
_WORKS = {
    "open": "open",
    "close": "close|shut|slam",
    "knock": "knock|rap|(?:bang|pound|hammer|tap)(?= on| at)",
}
_NOT_A_VERB = re.compile(
    r"\b(?:the|an?|that|his|her) (?:half.)?(?:open|closed|shut)\b|\bclose(?= to| by| up to| beside)"
)
"""As in "the open door" and "close to the window"."""


def read_thing(clause: Clause, plan: StepBuilder) -> bool:
    if plan.scene is None:
        return False
    why = next((said for each in _READERS if (said := each(clause, plan)) is not None), None)
    clause.trouble = why or clause.trouble
    return why is not None


def mentioned(clause: Clause, plan: StepBuilder, *roles: str) -> list[Named]:
    """What the clause's longest name may mean: the very thing so called, then its like, nearest first."""
    things = named_targets.nearest_first(
        plan, [each for each in plan.things if not roles or each.role in roles]
    )
    names = {*(each.name for each in things), *(each.kind for each in things), *_ALSO_CALLED}
    kinds = {*(each.kind for each in things), *_ALSO_CALLED}
    for name in sorted(names, key=lambda each: (-len(each), each)):
        like = [
            each for each in things if {name, *_ALSO_CALLED.get(name, "").split()} & {each.kind, each.role}
        ]
        exact = [each for each in things if each.name == name]
        # A photograph that a letter stands in for is not "the letter".
        like = [
            each for each in like if not (exact and each.role == "held") or each.name.split("_")[-1] in kinds
        ]
        words = plain_words(f"the {name}".replace("_", " "))
        if (
            words
            and (exact or like)
            and clause.take(rf"{re.escape(words)}(?: of (?:coffee|tea|wine|water|beer))?")
        ):
            like.sort(key=lambda each: name in ("sofa", "couch") and each.kind != "sofa")
            return exact + [each for each in like if each not in exact]
    return []


def _act(
    clause: Clause, plan: StepBuilder, kind: str, pattern: str, *roles: str, **args: object
) -> str | None:
    """None unless the clause has both the verb and a thing."""
    if not clause.has(pattern) or not (things := mentioned(clause, plan, *roles)):
        return None
    clause.drop(f"{pattern}|up|down|over|back|out|through|across|hands?|fingers?")
    return named_targets.act(plan, kind, things, None, **args)


def _sit(clause: Clause, plan: StepBuilder) -> str | None:
    verb = "take seat|sit|perch|(?:settle|sink|drop|flop|slump)(?: down)? (?:in|into|on|onto)"
    verb += "|(?:pull|draw)(?: out| up)(?= (?:\\S+ )?(?:chair|stool))|pull(?= (?:chair|stool) (?:out|up))"
    if not clause.has(verb) or clause.has("floor|ground|sit up"):
        return None
    if not any(each.role == "seat" for each in plan.things):
        return None
    clause.drop(f"{verb}|down|back|beside|next|near|opposite|by")
    seats, other = mentioned(clause, plan, "seat"), person(clause, plan)
    near = other or next(iter(mentioned(clause, plan)), None)
    if seats and near and len({each.kind for each in seats}) == 1 and seats[0].name == seats[0].kind:
        seats = sorted(seats, key=lambda each: distance(each.place, near.place))
    if not seats:
        spot = (near or plan).place
        seats = sorted(
            (each for each in plan.things if each.role == "seat"),
            key=lambda each: distance(each.place, spot),
        )
    return named_targets.act(plan, "sit_on", seats, other)


def _give(clause: Clause, plan: StepBuilder) -> str | None:
    verb = "give|pass|^hands?|offer"
    if not clause.has(verb) or not ((things := mentioned(clause, plan, "held")) or clause.take("it")):
        return None
    clause.drop(f"{verb}|over|back|hands?")
    other = person(clause, plan) or actions.imagined(plan)
    return named_targets.from_the_hand(plan, "give", SET_ACTIONS["give"], things, other)


def _put_down(clause: Clause, plan: StepBuilder) -> str | None:
    verb = "put|set|place|lay|leave|replace"
    if not clause.has(verb) or not (
        (things := mentioned(clause, plan, "held")) or clause.has("it (?:down|back|on)")
    ):
        return None
    where = mentioned(clause, plan, "surface", "mark")
    on = where[0].name if where else "floor" if clause.drop("floor|ground") else None
    clause.drop(f"{verb}|it|down|back|aside|away|hands?")
    return named_targets.from_the_hand(plan, "put_down", SET_ACTIONS["put_down"], things, on=on)


def _pick_up(clause: Clause, plan: StepBuilder) -> str | None:
    things = mentioned(replace(clause), plan, "held")
    why = _act(
        clause, plan, "pick_up", "pick|take|grab|grasp|lift|fetch|get|hold", "held", side=clause.one_side
    )
    if why is None:
        why = _act(clause, plan, "pick_up", "pick")
    if why is not None and clause.drop("from|off"):
        mentioned(clause, plan)
    return "" if why and named_targets.get_anyhow(plan, things) else why


def _lean(clause: Clause, plan: StepBuilder) -> str | None:
    verb = "(?:lean|slump|lounge)(?: back| up| forward)? (?:on|against|over)"
    if not clause.has(verb):
        return None
    names = ["wall"] if clause.take("wall") else [each.name for each in mentioned(clause, plan)]
    if not names:
        return None
    clause.drop(f"{verb}|back|hands?|edge")
    why = named_targets.lean_on(plan, names[0])
    fixtures = [each for each in plan.things if each.name == names[0] and each.kind in ("door", "window")]
    if why and fixtures:
        # It may have to open, so they take the wall beside it.
        trial = plan.copy()
        if not (named_targets.act(trial, "go_to", fixtures) or named_targets.lean_on(trial, "wall")):
            plan.adopt(trial)
            return ""
    return why


def _door(clause: Clause, plan: StepBuilder) -> str | None:
    enters = f"enter|arrive|(?:{_WALKS})(?: back)? (?:in|inside|onstage)(?! (?:circle|place|line|front))"
    if plan.scene and plan.scene.is_doorstep:
        goes_in = "(?:go|walk|run|step|head|hurry|storm)(?: back)? (?:in|inside|indoors|into house)$"
        if not plan.scene.is_outside and clause.take(goes_in):
            return named_targets.act(plan, "exit")
        enters += "|(?:come|step)(?: back)? (?:out|outside)" * plan.scene.is_outside
    comes_back = f"{_COMES_BACK}(?: to(?= (?:{_PREMISES}))|(?! to\\b))"
    if (plan.scene and plan.scene.is_outside and clause.take(comes_back)) or clause.take(enters):
        doors = mentioned(clause, plan, "door") or [each for each in plan.things if each.role == "door"]
        clause.drop(f"{_PREMISES}|through|just|inside")
        # Whoever was outside has come in already, and as a scene opens everyone has just done so.
        has_entered = any(step.verb == "enter" for step in plan.steps) or (plan.scene and plan.scene.opens)
        if has_entered and not plan.steps:
            actions.act(plan, "wait")
        if not has_entered and doors and named_targets.JUST_INSIDE in clause.said:
            doors = named_targets.nearest_first(plan, doors)
            return named_targets.do(plan, "enter", f"comes in {named_targets.JUST_INSIDE}", doors[:1])
        return "" if has_entered else named_targets.act(plan, "enter")
    leaves = (
        f"exit|leave(?= (?:{_PREMISES}|through|by)\\b|$)|(?:{_WALKS}|storm) (?:out|outside|off|offstage|home)"
    )
    if clause.take(leaves):
        doors = mentioned(clause, plan, "door")
        clause.drop(f"{_PREMISES}|through|by|offstage")
        return named_targets.act(plan, "exit", doors)
    return None


def _work(clause: Clause, plan: StepBuilder) -> str | None:
    """Opening, closing and knocking."""
    said = _NOT_A_VERB.sub("", clause.said)
    found = (kind for kind, words in _WORKS.items() if (verb := clause.has(words)) and verb[0][:4] in said)
    if (kind := next(found, None)) is None:
        return None
    kinds = ("door", "window") if kind == "knock" else ("door", "window", "book")
    fixtures, trial = [each for each in plan.things if each.kind in kinds], replace(clause)
    if named := [each for each in mentioned(trial, plan) if each in fixtures]:
        clause.text = trial.text
    earlier = [each for step in plan.steps[-1:] for each in fixtures if step.args.get("target") == each.name]
    doors = named_targets.nearest_first(plan, [each for each in fixtures if each.kind == "door"])
    if not named and (
        clause.has(f"(?:{_WORKS[kind]}) it") or (kind == "knock" and clause.left_over == ["knock"])
    ):
        named = earlier or {"knock": doors, "close": named_targets.nearest_first(plan, fixtures)}.get(
            kind, []
        )
    if not named:
        return None
    is_hard = clause.has("slam|bang|pound|hammer|throw|fling") or clause.pace > 1
    amount = clause.take_amount()
    force = 1.0 if is_hard or amount == MORE else 0.2 if amount or clause.pace < 1 else None
    clause.drop(
        f"{_WORKS[kind]}|open|shut|push|pull|throw|fling|swing|slide|behind(?: them)?|after(?: them)?"
    )
    clause.drop("hands?|fist|wide")
    clause.pace = 1.0
    more = {"times": clause.take_times(), "side": clause.one_side} if kind == "knock" else {}
    why = named_targets.act(plan, kind, named, None, amount=force, **more)
    return _slam_what_is_shut(plan, named[0]) and why if why and kind == "close" and is_hard else why


def _slam_what_is_shut(plan: StepBuilder, thing: Named) -> str:
    """It is opened first. From outside, where that would not be seen, it is only heard."""
    if plan.scene and plan.scene.is_outside and all(step.verb != "enter" for step in plan.steps):
        return named_targets.attempt(plan, "sound", "hears the slam", name="slam")
    act = partial(named_targets.act, trial := plan.copy(), things=[thing])
    if not (why := act("open") or act("close", amount=1.0)):
        plan.adopt(trial)
    return why


def _go(clause: Clause, plan: StepBuilder) -> str | None:
    return _act(clause, plan, "go_to", _WALKS) if clause.has("to|toward|approach") else None


def _look(clause: Clause, plan: StepBuilder) -> str | None:
    return _act(clause, plan, "look_toward", "look|glance|stare|gaze|peer|watch|read|turn")


def _point(clause: Clause, plan: StepBuilder) -> str | None:
    return _act(clause, plan, "point_toward", "point|indicate", side=clause.one_side)


def _reach(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.has("reach|touch|tap") or not (things := mentioned(clause, plan)):
        return None
    clause.drop("reach|touch|tap|out|hands?")
    name = things[0].name
    reach = partial(
        named_targets.attempt,
        plan,
        "reach",
        f"reaches for {named_targets.in_words(name)}",
        target=name,
        side=clause.one_side,
    )
    if not reach():
        return ""
    if (why := named_targets.act(plan, "go_to", things[:1])) or not reach():
        return why
    # They have stopped where one stands to look at it.
    share = LOW_REACH if things[0].role in ("held", "seat", "surface") else HIGH_REACH
    palm = plan.toward(plan.off(things[0].place), ARMS_LENGTH * plan.height_m, share * plan.height_m)
    plan.add("reach", f"reaches towards {named_targets.in_words(name)}", target=palm, side=clause.one_side)
    return ""


_READERS = (_sit, _lean, _work, _give, _put_down, _pick_up, _door, _go, _look, _point, _reach)
"""Each gives None if the clause is not its kind, and otherwise why it can't be done, or nothing."""
