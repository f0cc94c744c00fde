"""Parses clauses about containers, switches, and where a thing is put or thrown. They need a scene.

Each names two things whose order matters, so these are matched on the words as they were typed.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from core.program.english.clause import Clause
from core.program.english.names import without_introductions
from core.program.english.things import mentioned
from core.program.english.tokens import plain_words
from core.program.planning import named_targets
from core.program.planning.named_targets import attempt, in_words
from core.program.planning.step_builder import Named, Other, StepBuilder

_BEFORE, _AFTER = r"(?:(?:s?he|i|they|then|\w+ly) )*", r"(?: (?:\w+ly|again))*"
_PUTS = r"(?:put|set|place|lay|leave|slip|tuck|stuff|stow|stick)s?"
_THROWS = r"(?:throws?|toss(?:es)?|flings?|hurls?|lobs?)"
_TAKES = r"(?:take|pull|get|draw|lift|fetche?|fishe?|remove)s?"
_SWITCHES = r"(?:switch(?:es)?|turns?|flicks?|clicks?)"
_IN, _ON, _BY = "in(?:to|side)?", "on(?:to| top of)?", "by|beside|next to"
_OWNER = re.compile(r"^(?:the|an?|his|her|their|my|its|that|this|some) ")
_CURTAINS = re.compile(r"(?:the )?(?:curtains?|blinds?|drapes)")
_LIGHTS = re.compile(r"(?:the )?lights?")
_NO_OTHER_WAY = r"(?!.*\b(?:out|over|off|down|about|a?round)\b)"
_OPENED_ELSEWHERE = ("door", "window", "book")


@dataclass(frozen=True)
class _Reading:
    plan: StepBuilder

    def things(self, words: str) -> list[Named]:
        """What a whole noun phrase may mean, the likeliest first."""
        name = _OWNER.sub("", words)
        if exact := [each for each in self.plan.things if re.sub(r"[\W_]+", " ", each.name) == name]:
            return exact
        if words in ("it", "them"):
            mine = (each for each in self.plan.things if (each.role, each.whose) == ("held", "mine"))
            return [*self.plan.targets("held"), *mine][:1]
        found = mentioned(clause := Clause(words, plain_words(words)), self.plan)
        return [] if clause.left_over else found

    def props(self, words: str) -> list[Named]:
        return [each for each in self.things(words) if each.role == "held"][:1]

    def person(self, words: str) -> Other | None:
        others = self.plan.others
        if words in ("him", "her", "them") and self.plan.scene:
            return others.get(self.plan.scene.addressee or "")
        return next((each for each in others.values() if words in _spellings(each.name)), None)

    def first(self, things: Sequence[Named], step: Callable[[Named], str]) -> str | None:
        """Why the step can't be done with any of them, or nothing. None if there are none."""
        whys = []
        for thing in things:
            if not (why := step(thing)):
                return ""
            whys.append(why)
        return whys[0] if whys else None

    def move(self, verb: str, where: str, says: str, prop: str, to: str) -> str | None:
        """`says` has a blank for the prop, and one for what it goes to."""
        if not (props := self.props(prop)):
            return None
        name = props[0].name

        def step(target: str, words: str) -> str:
            return attempt(
                self.plan, verb, says.format(in_words(name), words), target=name, to=target, where=where
            )

        if where in ("before", "at"):
            return step(other.id, other.name) if (other := self.person(to)) else None
        places = [each for each in self.things(to) if each.role != "mark"]
        return self.first(places, lambda each: step(each.name, in_words(each.name)))


def _spellings(name: str) -> tuple[str, str]:
    plain = without_introductions(name).casefold()
    return plain, f"the {plain}"


def read_stowing(clause: Clause, plan: StepBuilder) -> bool:
    for pattern, reader in _READERS if plan.scene else ():
        for found in _matches(pattern, clause.said.casefold()):
            if (why := reader(_Reading(plan), *found)) is not None:
                clause.text, clause.trouble = "", why or clause.trouble
                return True
    return False


def _matches(pattern: str, said: str) -> list[tuple[str, ...]]:
    """With the first name as short as can be, and as long: it may have "of" or "in" in it."""
    patterns = pattern, pattern.replace("(.+?)", "(.+)", 1)
    found = (re.fullmatch(_BEFORE + each + _AFTER, said) for each in patterns)
    return list(dict.fromkeys(each.groups() for each in found if each))


def _put_in(reading: _Reading, prop: str, container: str) -> str | None:
    if any(each.role == "seat" for each in reading.things(container)):
        return _put_on(reading, prop, container)
    return reading.move("put", "in", "puts {} in {}", prop, container)


def _put_on(reading: _Reading, prop: str, under: str) -> str | None:
    """A table or a mark is another reader's."""
    if any(each.role in ("surface", "mark") for each in reading.things(under)):
        return None
    return reading.move("put", "on", "puts {} on {}", prop, under)


def _put_by(reading: _Reading, prop: str, other: str) -> str | None:
    if reading.person(other):
        return reading.move("put", "before", "puts {} in front of {}", prop, other)
    return reading.move("put", "by", "puts {} by {}", prop, other)


def _hang(reading: _Reading, prop: str, on: str) -> str | None:
    return reading.move("put", "hook", "hangs {} on {}", prop, re.sub("^the back of ", "", on))


def _throw(reading: _Reading, prop: str, word: str, to: str) -> str | None:
    """What can't be thrown there is put there, and that is reported."""
    where = "on" if word.startswith("on") or any(each.role == "seat" for each in reading.things(to)) else "in"
    if why := reading.move("toss", where, f"throws {{}} {where} {{}}", prop, to):
        reading.move("put", where, f"puts {{}} {where} {{}}", prop, to)
    return why


def _take_out(reading: _Reading, prop: str, container: str) -> str | None:
    plan, props, containers = reading.plan, reading.props(prop), reading.things(container)
    if not (props and containers):
        return None
    name, now = props[0].name, plan.outcome()
    inside = dict(now.inside).get(name) if now else None
    if now and not inside and containers[0].kind == "shelf":
        # What a script has on a high one is laid below it.
        return None if named_targets.act(plan, "pick_up", props) else ""
    if inside not in [each.name for each in containers]:
        return None
    return attempt(plan, "pick_up", f"takes {in_words(name)} out of {in_words(inside or '')}", target=name)


def _not_in(reading: _Reading, prop: str, container: str) -> str | None:
    """It is fetched from wherever it is, and that is reported."""
    if not ((props := reading.props(prop)) and (containers := reading.things(container))):
        return None
    named_targets.fetch(reading.plan, props[0])
    return f"{in_words(props[0].name)} is not in {in_words(containers[0].name)}"


def _open(reading: _Reading, verb: str, words: str) -> str | None:
    plan, things = reading.plan, reading.things(words)
    verb = "open" if verb.startswith(("open", "un")) else "close"
    if _CURTAINS.fullmatch(words) and all(each.kind == "window" for each in things):
        windows = things or named_targets.nearest_first(
            plan, [each for each in plan.things if each.kind == "window"]
        )
        now, way = plan.outcome(), "open" if verb == "open" else "shut"
        drawn = now.curtained if now else ()
        windows = sorted(windows, key=lambda each: (each.name in drawn) != (way == "open"))
        says = f"{verb}s the curtains"
        return reading.first(
            windows, lambda each: attempt(plan, "draw_curtains", says, target=each.name, way=way)
        )
    things = [each for each in things if each.kind not in _OPENED_ELSEWHERE and each.role != "mark"]
    return reading.first(
        things, lambda each: attempt(plan, verb, f"{verb}s {in_words(each.name)}", target=each.name)
    )


def _switch(reading: _Reading, way: str, words: str, remote: str | None = None) -> str | None:
    things, remotes = reading.things(words), reading.props(remote) if remote else []
    if not things and _LIGHTS.fullmatch(words):
        things = [Named("lights", "", "", (0, 0))]
    if remote and not remotes:
        return None
    using = remotes[0].name if remotes else None
    verb, tool = (
        "presses" if way == "press" else f"switches {way}",
        f" with {in_words(using)}" if using else "",
    )

    def step(thing: Named) -> str:
        says = f"{verb} {in_words(thing.name)}{tool}"
        return attempt(reading.plan, "switch", says, target=thing.name, way=way, using=using)

    return reading.first([each for each in things if each.role != "mark"], step)


def _shut_off(reading: _Reading, words: str) -> str | None:
    return _switch(reading, "off", words)


def _pour(reading: _Reading, source: str, into: str) -> str | None:
    if not (props := reading.props(source)):
        return None
    name = props[0].name

    def step(thing: Named) -> str:
        says = f"pours from {in_words(name)} into {in_words(thing.name)}"
        return attempt(reading.plan, "pour", says, target=name, into=thing.name)

    return reading.first(reading.things(into), step)


def _knock_over(reading: _Reading, words: str) -> str | None:
    plan = reading.plan
    return reading.first(
        reading.things(words),
        lambda each: attempt(plan, "knock_over", f"knocks over {in_words(each.name)}", target=each.name),
    )


def _move_seat(way: str, says: str, reading: _Reading, words: str) -> str | None:
    seats = [each for each in reading.things(words) if each.role == "seat"]
    return reading.first(
        seats,
        lambda each: attempt(
            reading.plan, "move_seat", f"{says} {in_words(each.name)}", target=each.name, way=way
        ),
    )


def _moving(verb: str, where: str, says: str) -> Callable[..., str | None]:
    return lambda reading, prop, to: reading.move(verb, where, says, prop, to)


_READERS: tuple[tuple[str, Callable[..., str | None]], ...] = (
    (rf"{_PUTS} (.+?) (?:down )?in front of (.+?)", _moving("put", "before", "puts {} in front of {}")),
    (rf"(?:{_PUTS}|drops?) (.+?) (?:back |away )?(?:{_IN}) (.+?)", _put_in),
    (rf"{_PUTS} (.+?) (?:back |down )?(?:{_ON}) (.+?)", _put_on),
    (rf"{_PUTS} (.+?) (?:back |down )?(?:{_BY}) (.+?)", _put_by),
    (r"hangs? (?:up )?(.+?) (?:up |back )?(?:on|over) (.+?)", _hang),
    (rf"{_THROWS} (.+?) at (.+?)", _moving("toss", "at", "throws {} at {}")),
    (rf"{_THROWS} (.+?) (?:back |down )?({_IN}|{_ON}) (.+?)", _throw),
    (rf"{_TAKES} (.+?) (?:back )?(?:out of|from) (.+?)", _take_out),
    (rf"{_TAKES} (.+?) (?:back )?out of (.+?)", _not_in),
    (r"shuts? (?:off|down) (.+?)", _shut_off),
    (r"shuts? (.+?) off", _shut_off),
    (r"(open|close|shut|unzip|zip|unscrew|uncap)s? (?:up )?(.+?)", _open),
    (rf"{_SWITCHES} (on|off) (.+?)(?: with (.+?))?", _switch),
    (rf"{_SWITCHES} (.+?) (?:back )?(on|off)", lambda reading, words, way: _switch(reading, way, words)),
    (r"(press)(?:es)? (.+?)", _switch),
    (r"(?:pours? from|empt(?:y|ies)) (.+?) (?:in|into|onto|on|over|down) (.+?)", _pour),
    (r"(?:knocks?|tips?) over (.+?)", _knock_over),
    (r"knocks? (.+?) over", _knock_over),
    # Whoever pulls out "a chair" means to sit on it.
    (r"pulls? out (the .+?)", partial(_move_seat, "out", "pulls out")),
    (rf"push(?:es)? {_NO_OTHER_WAY}(?:in )?(.+?)(?: in)?", partial(_move_seat, "in", "pushes")),
)
"""Each reader gives None if the clause is not its kind, and otherwise why it can't be done, or nothing."""
