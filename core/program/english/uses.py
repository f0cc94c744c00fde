"""Parses clauses in which a thing is used, sent off, pocketed or taken from someone. They need a scene."""

from collections.abc import Mapping
from typing import Any

from core.program.english.clause import NUMBER, Clause
from core.program.english.legs import person
from core.program.english.readers import read_by_first
from core.program.english.things import mentioned
from core.program.planning import named_targets
from core.program.planning.step_builder import Named, StepBuilder
from grammars.vocabulary import ALL_ACTIONS, SET_ACTIONS, VERBS

_SOME = rf"(?:{NUMBER} |another )?(?:(?:long|big|small|last) )?"
_USES: Mapping[str, tuple[str, str]] = {
    "drink": (
        rf"(?:take|have|has) {_SOME}(?:sip|swig|gulp|drink)"
        "|^(?:(?:s?he|i|they|start|begin|keep) )*(?:drink|sip|swig|gulp|drain)(?! it in| in)",
        "drinks",
    ),
    "eat": (rf"(?:take|have|has) {_SOME}(?:bite|mouthful)|eat|nibble|munch|bite(?= into| apple)", "eats"),
    "smoke": (
        rf"(?:take|have|has) {_SOME}(?:drag|puff|smoke)|smoke|(?:puff|draw|drag)(?= on| at| cig)",
        "smokes",
    ),
    "phone": (
        "(?:make|take|answer) (?:(?:tele)?phone )?call|(?:talk|speak|be|is)(?= (?:on|into) (?:tele)?phone)"
        "|(?:put|hold|raise|lift)(?= phone (?:up )?to ear)|answer(?= (?:tele)?phone)|call(?= on phone)"
        "|dial|^(?:(?:s?he|i) )?(?:tele)?phone(?= someone| somebody|$)",
        "makes a call",
    ),
    "read": ("(?:re)?read(?: aloud| through)?|(?:check|scrolls?(?: through| on)?)(?= phone)", "reads"),
    "play": (
        "(?:play|strum)(?: (?:song|tune|music|(?:[0-9] )?chords?))?(?! with| it| around| up| down)",
        "plays a tune",
    ),
}
"""Each verb's words, and how it is said where no thing is named."""
_WHOSE = ("mine", "free", "theirs")
_DRINKS = "drink|wine|water|beer|whiske?y|more"
_ALSO_SAID = {"drink": _DRINKS, "eat": "food|dinner|lunch|breakfast|meal", "phone": "ear"}
_IN_A_POCKET = "(?:back )?(?:in|into|inside) (?:\\S+ )?pockets?"
_FROM_A_POCKET = "(?:out of|from) (?:\\S+ )?pockets?"


def read_use(clause: Clause, plan: StepBuilder) -> bool:
    return read_by_first(_READERS, clause, plan)


def _things(clause: Clause, plan: StepBuilder) -> list[Named]:
    """Of several alike, their own comes first and someone else's last. "It" is the last one handled."""
    if found := mentioned(clause, plan, "held"):
        return sorted(found, key=lambda each: (each.kind not in clause.said, _WHOSE.index(each.whose)))
    return plan.targets("held")[:1] if clause.has("it") else []


def _do(
    clause: Clause, plan: StepBuilder, verb: str, things: list[Named], bare: str, **args: Any
) -> str | None:
    """With no thing named, any unread word may make it a figure of speech: "reads her face"."""
    if things:
        return named_targets.act(plan, verb, things, **args)
    if clause.left_over:
        return None
    why = named_targets.do(plan, verb, bare, **args)
    # With nothing to do it with, it may still be mimed.
    return None if why and (verb == "read" or plan.find_motion(clause.said)) else why


def _use(clause: Clause, plan: StepBuilder) -> str | None:
    for verb, (words, bare) in _USES.items():
        if found := clause.take(words):
            things, args = _things(clause, plan), {}
            if "times" in VERBS[verb].args:
                if found[1]:
                    clause.count(float(found[1]))
                args["times"] = min(clause.take_times() or 0, int(VERBS[verb].args["times"].high)) or None
            clause.drop(_ALSO_SAID.get(verb, "hands?"))
            return _do(clause, plan, verb, things, bare, **args)
    return None


def _write(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.take("write|scribble|jot|signs?(?= letter| name| note| paper| envelope| it)"):
        return None
    named = [each for each in (_things(clause, plan), _things(clause, plan)) if each]
    clause.drop("something|name|note|number|address|[0-9]? ?words?|hands?")
    if papers := next((each for each in named if each[0].kind != "pen"), None):
        return named_targets.do(plan, "write", "writes on {thing}", papers)
    return _do(clause, plan, "write", named[0] if named else [], "writes")


def _pour(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.take("pour|(?:re)?fill|tops? up"):
        return None
    named = [each for each in (_things(clause, plan) for _ in range(3)) if each]
    bottles, cups = (
        [each for each in named if (each[0].kind == "bottle") == which] for which in (True, False)
    )
    clause.drop(f"{_DRINKS}|hands?")
    if cups:
        person(clause, plan)
    into = cups[-1][0].name if cups else None
    says = f"pours{' from {thing}' * bool(bottles)}{f' into {_in_words(into)}' if into else ''}"
    if named:
        return named_targets.do(plan, "pour", says, bottles[0] if bottles else [], into=into)
    return _do(clause, plan, "pour", [], "pours a drink") if "pour" in clause.said else None


def _pocket(clause: Clause, plan: StepBuilder) -> str | None:
    stows = "put|slip|slide|tuck|stuff|drop|shove|stick|place"
    is_said = clause.take("^(?:(?:s?he|i|they) )?pocket") or (clause.has(stows) and clause.take(_IN_A_POCKET))
    if not (is_said or (clause.has("put|tuck") and clause.take("away"))):
        return None
    clause.drop(stows)
    if not (things := _things(clause, plan)) and not clause.has("it"):
        return None
    says = ALL_ACTIONS["pocket"].english
    why = (
        named_targets.from_the_hand(plan, "pocket", says, things)
        if things
        else _do(clause, plan, "pocket", things, "pockets it")
    )
    # What fits in no pocket is put away by putting it down.
    return None if why and not is_said else why


def _hide(clause: Clause, plan: StepBuilder) -> str | None:
    is_behind = clause.take("behind (?:back|them)")
    if not clause.take("hide|conceal" + "|hold|put|tuck|slip|keep" * bool(is_behind)):
        return None
    if not (things := _things(clause, plan)) and not (is_behind and clause.has("it")):
        return None
    if clause.has("from"):
        person(clause, plan)
    return named_targets.do(plan, "hide", "hides {thing}", things)


def _fold(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.take("fold") or not ((things := _things(clause, plan)) or clause.has("it")):
        return None
    clause.drop("up|over|half|2")
    if not things and clause.left_over:
        return None
    return named_targets.do(plan, "fold", "folds {thing}", things)


def _take_out(clause: Clause, plan: StepBuilder) -> str | None:
    verb = "take|pull|get|draw|fish(?:es)?|bring|dig"
    is_said = clause.has(verb) and (clause.take(_FROM_A_POCKET) or clause.take("out(?! of)"))
    if not (is_said or clause.take("produces?")) or not (
        (things := _things(clause, plan)) or clause.has("it")
    ):
        return None
    clause.drop(f"{verb}|back|hands?")
    why = _do(clause, plan, "take_out", things, "takes it out", side=clause.one_side)
    return "" if why and named_targets.get_anyhow(plan, things) else why


def _take(clause: Clause, plan: StepBuilder) -> str | None:
    """From someone. What lies about is picked up, which another reader does."""
    if not clause.take("take|grab|snatch|accepts?"):
        return None
    things, is_from = _things(clause, plan), clause.has("(?:from|off) (?:@\\d|them)")
    other = (
        person(clause, plan) if is_from or (things and clause.has("@\\d") and not clause.has("to")) else None
    )
    if not things and other and clause.has("it"):
        things = [each for each in plan.things if each.whose == "theirs"]
    if not things or not (other or things[0].whose == "theirs"):
        return None
    clause.drop("back|away|hands?")
    says = ALL_ACTIONS["take"].english if other else "takes {thing}"
    why = named_targets.do(plan, "take", says, things, other, side=clause.one_side)
    return "" if why and named_targets.get_anyhow(plan, things) else why


def _send(clause: Clause, plan: StepBuilder) -> str | None:
    verbs = {"throw": "throw|toss|fling|hurl|lob", "slide": "slide|push", "drop": "drop"}
    verb = next((verb for verb, words in verbs.items() if clause.take(words)), None)
    if verb is None or not ((things := _things(clause, plan)) or clause.has("it")):
        return None
    if verb == "slide" and clause.drop("across|along|over(?! to)"):
        mentioned(clause, plan, "surface")
    other = person(clause, plan) if verb != "drop" else None
    where = None if other else next(iter(mentioned(clause, plan)), None)
    to = other.id if other else where.name if where else "floor" if clause.drop("floor|down") else None
    clause.drop("across|room|away|aside|back|forward|hands?")
    whither = "{who}" if other else _in_words(to or "")
    says = f"{verb}s {{thing}}" + f" {'on' if verb == 'drop' else 'to'} {whither}" * bool(to)
    if not things and clause.left_over:
        return None
    why = named_targets.from_the_hand(plan, verb, says, things, other, **({} if other else {"to": to}))
    if why and other and things:
        # With no way for it to slide or fly, it is handed over.
        return named_targets.from_the_hand(plan, "give", SET_ACTIONS["give"], things, other) and why
    return why


def _in_words(name: str) -> str:
    """For a phrase that has blanks."""
    return named_targets.in_words(name).replace("{", "{{").replace("}", "}}")


_READERS = (_pocket, _hide, _fold, _take_out, _pour, _use, _write, _take, _send)
