"""The grammar of a program's text form, as outlines terms made from the vocabulary.

Every name is a valid one, every number is in its range and every repetition is bounded, so decoding always
ends. What it can't see is left to the validator: a key past the clip's end, or a name given twice.
"""

from collections.abc import Iterable, Mapping

from outlines.types.dsl import Alternatives, Sequence, String, Term

from grammars import vocabulary as v
from grammars.move import one_of
from grammars.numbers import integer, number

MAX_BEATS = MAX_KEYS = 8
"""A model writes fewer than a person may."""
MAX_FACE_KEYS = 4
MAX_POSE_PARTS = 6
MAX_PHRASES = 5
MAX_SEED = 99_999
MAX_POSE_FRAME = 240


def program_grammar() -> Term:
    """The plan, the clip's and the style's lines if it likes, the beats, then the keys."""
    beats = _beat(MAX_BEATS - 1)
    for place in reversed(range(MAX_BEATS - 1)):
        beats = _beat(place) + beats.optional()
    return _plan() + _clip().optional() + _style().optional() + beats + _key().at_most(MAX_KEYS)


def _all(*parts: Term | str) -> Term:
    return Sequence([String(part) if isinstance(part, str) else part for part in parts])


def _any(terms: Iterable[Term]) -> Term:
    return Alternatives(list(terms))


def _list(item: Term, between: str, most: int) -> Term:
    return item + _all(between, item).at_most(most - 1)


def _vector(*limits: float) -> Term:
    first, *rest = (number(-limit, limit) for limit in limits)
    return _all(first, *(_all(",", each) for each in rest))


def _plan() -> Term:
    mood = _any([String("neutral"), _all(one_of(v.MOODS), " at ", number(0, 1))])
    return _all(mood, ": ", _list(one_of(v.VERBS), "; ", MAX_BEATS), "\n")


def _clip() -> Term:
    fps = one_of(map(str, v.FRAME_RATES))
    return _all(fps, " ", integer(1, v.MAX_FRAMES), " ", integer(0, MAX_SEED), " ", number(0, 1), "\n")


def _style() -> Term:
    values = (_all(f" {name}=", number(span.low, span.high)).optional() for name, span in v.STYLE.items())
    return _all("style", *values, "\n")


def _beat(place: int) -> Term:
    """A beat may follow only those before it."""
    starts = [_all(" @", integer(0, v.MAX_FRAMES - 1)), *(String(f" +b{each}") for each in range(place))]
    timing = _all(_any(starts), _all(" ", integer(1, v.MAX_FRAMES)).optional()).optional() + String("\n")
    verbs = (_all(name, *_arguments(verb.args)) for name, verb in v.VERBS.items() if name != "pose")
    return _any([_any(verbs) + timing, _all("pose", timing, _pose_key().between(1, v.MAX_POSE_KEYS))])


def _arguments(args: Mapping[str, v.Arg]) -> Iterable[Term]:
    for name, arg in args.items():
        written = _all(f" {name}=", _value(arg))
        if arg.kind in ("floor", "point"):
            written = _any([written, _named_directions(arg)])
        yield written if arg.required else written.optional()


def _value(arg: v.Arg) -> Term:
    match arg.kind:
        case "number":
            return number(arg.low, arg.high)
        case "integer":
            return integer(int(arg.low), int(arg.high))
        case "flag":
            return one_of(("true", "false"))
        case "floor" | "point":
            return _vector(*[arg.high] * (2 if arg.kind == "floor" else 3))
        case "face":
            return _list(_all(one_of(arg.choices), ":", number(arg.low, arg.high)), ",", MAX_FACE_KEYS)
    return one_of(arg.choices)


def _named_directions(arg: v.Arg) -> Term:
    """`ahead=1.5 right=1`: a small model gets the signs of coordinates wrong."""
    metres = number(0, arg.high)
    along, across = one_of((" ahead=", " behind=")) + metres, one_of((" left=", " right=")) + metres
    floor = _any([along + across.optional(), across])
    return floor + _all(" height=", metres).optional() if arg.kind == "point" else floor


def _pose_key() -> Term:
    parts = [_all(f"{part} ", one_of(words)) for part, words in v.PLAIN_BODY_WORDS.items()]
    for part, phrases in v.BODY_WORDS.items():
        phrase = _any(_all(f"{name} ", one_of(words)) for name, words in phrases.items())
        parts.append(_all(f"{part} ", _list(phrase, ", ", MAX_PHRASES)))
    parts += [_all(controls, " ", value) for controls, value in _channels()]
    return _all(" at ", integer(0, MAX_POSE_FRAME), " ", _list(_any(parts), "; ", MAX_POSE_PARTS), "\n")


def _key() -> Term:
    frame = integer(0, v.MAX_FRAMES - 1)
    keys = _any(_all(channel, " ", frame, " ", value) for channel, value in _channels())
    return _all("key ", keys, one_of((" hold", " free")), "\n")


def _channels() -> Iterable[tuple[Term, Term]]:
    """Controls followed by a channel that they have, and that channel's values."""
    yield String("head rot"), _vector(*v.HEAD_ROT_LIMITS)
    for channel, (low, high) in v.CHANNELS.items():
        controls = one_of(name for name, has in v.CONTROLS.items() if channel in has and name != "head")
        value = _vector(high, high, high) if channel in ("rot", "loc") else number(low, high)
        yield _all(controls, f" {channel}"), value
