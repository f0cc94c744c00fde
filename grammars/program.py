"""The grammar of a program's text form, as outlines terms made from the vocabulary.

Every name is a valid one, every number is in its range and every repetition is bounded, so decoding always
ends. What it can't see is left to the validator: a key past the clip's end, or a name given twice.
"""

from collections.abc import Iterable, Mapping
from functools import partial

from outlines.types.dsl import String, Term

from grammars import numbers
from grammars import vocabulary as v
from grammars.move import one_of
from grammars.numbers import integer
from grammars.terms import all_of, any_of, list_of, value_of, vector

MAX_BEATS = MAX_KEYS = 8
"""A model writes fewer than a person may."""
MAX_POSE_PARTS = 6
MAX_PHRASES = MAX_FACE_KEYS = 5
MAX_SEED = 99_999
MAX_POSE_FRAME = 240
VERBS = {name: verb for name, verb in v.VERBS.items() if not verb.needs}
"""No model was trained on those that take names: the planner writes them."""

number = partial(numbers.number, decimals=3, minus_zero=True)


def program_grammar() -> Term:
    """The plan, the clip's and the style's lines if it likes, the beats, then the keys.

    Each line opens with its newline, so a program can end after any beat or key. A final one is optional.
    """
    beats = _beat(MAX_BEATS - 1)
    for place in reversed(range(MAX_BEATS - 1)):
        beats = _beat(place) + beats.optional()
    heading = _plan() + _clip().optional() + _style().optional()
    return heading + beats + _key().at_most(MAX_KEYS) + String("\n").optional()


def _plan() -> Term:
    mood = any_of([String("neutral"), all_of(one_of(v.MOODS), " at ", numbers.number(0, 1))])
    return all_of(mood, ": ", list_of(one_of(VERBS), "; ", MAX_BEATS))


def _clip() -> Term:
    fps = one_of(map(str, v.FRAME_RATES))
    return all_of("\n", fps, " ", integer(1, v.MAX_FRAMES), " ", integer(0, MAX_SEED), " ", number(0, 1))


def _style() -> Term:
    values = (all_of(f" {name}=", number(span.low, span.high)).optional() for name, span in v.STYLE.items())
    return all_of("\nstyle", *values)


def _beat(place: int) -> Term:
    """A beat may follow only those before it."""
    starts = [all_of(" @", integer(0, v.MAX_FRAMES - 1)), *(String(f" +b{each}") for each in range(place))]
    timing = all_of(any_of(starts), all_of(" ", integer(1, v.MAX_FRAMES)).optional()).optional()
    verbs = (all_of(name, *_arguments(verb.args)) for name, verb in VERBS.items() if name != "pose")
    pose = all_of("pose", timing, _pose_key().between(1, v.MAX_POSE_KEYS))
    return all_of("\n", any_of([any_of(verbs) + timing, pose]))


def _arguments(args: Mapping[str, v.Arg]) -> Iterable[Term]:
    for name, arg in ((name, arg) for name, arg in args.items() if arg.kind != "name"):
        written = all_of(f" {name}=", value_of(arg, number, MAX_FACE_KEYS))
        if arg.kind in ("floor", "point"):
            written = any_of([written, _named_directions(arg)])
        yield written if arg.required else written.optional()


def _named_directions(arg: v.Arg) -> Term:
    """`ahead=1.5 right=1`: a small model gets the signs of coordinates wrong."""
    metres = number(0, arg.high)
    along, across = one_of((" ahead=", " behind=")) + metres, one_of((" left=", " right=")) + metres
    floor = any_of([along + across.optional(), across])
    return floor + all_of(" height=", metres).optional() if arg.kind == "point" else floor


def _pose_key() -> Term:
    parts = [all_of(f"{part} ", one_of(words)) for part, words in v.PLAIN_BODY_WORDS.items()]
    for part, phrases in v.BODY_WORDS.items():
        phrase = any_of(all_of(f"{name} ", one_of(words)) for name, words in phrases.items())
        parts.append(all_of(f"{part} ", list_of(phrase, ", ", MAX_PHRASES)))
    parts += [all_of(controls, " ", value) for controls, value in _channels()]
    return all_of("\n at ", integer(0, MAX_POSE_FRAME), " ", list_of(any_of(parts), "; ", MAX_POSE_PARTS))


def _key() -> Term:
    frame = integer(0, v.MAX_FRAMES - 1)
    keys = any_of(all_of(channel, " ", frame, " ", value) for channel, value in _channels())
    return all_of("\nkey ", keys, one_of((" hold", " free")).optional())


def _channels() -> Iterable[tuple[Term, Term]]:
    """Controls followed by a channel that they have, and that channel's values."""
    yield String("head rot"), vector(*v.HEAD_ROT_LIMITS, number=number)
    for channel, (low, high) in v.CHANNELS.items():
        controls = one_of(name for name, has in v.CONTROLS.items() if channel in has and name != "head")
        value = vector(high, high, high, number=number) if channel in ("rot", "loc") else number(low, high)
        yield all_of(controls, f" {channel}"), value
