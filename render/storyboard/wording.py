"""An event in plain words, and whether it is worth a panel of its own."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from core.body.rotations import length
from core.motion.verbs.things.doorways import SLAM
from core.program.planning.named_targets import in_words
from core.world.things import Set, Thing, key
from grammars.vocabulary import GESTURES, POSTURES, SOUNDS, VERBS, touch_in_words
from grammars.vocabulary.footing_verbs import FOOTING_VERBS, footing_english
from grammars.vocabulary.handwork import handwork_in_words
from render.storyboard.events import Event

A_WALK_M, BESIDE_M, ABOUT_TURN_DEG, A_SILENCE_S = 1.2, 1.5, 120, 1.5
TELLING_GESTURES = ("cry", "face_in_hands", "flinch", "wipe_eyes", "plead", "shake_fist", "bow", "wave")
WITH_THE_DOOR_S = 1.0
"""A door that is opened or closed within this of an entrance or an exit is a part of that."""
GOES_FIRST = ("pick_up", "sit", "lean", "open", "knock", "exit")
SAYS = {
    "enter": "enters",
    "sit": "sits down",
    "take": "takes {thing}",
    "pour": "pours from {thing}",
    "write": "writes",
    "hide": "hides {thing} behind their back",
    "fold": "folds {thing}",
    "put_on": "puts on {thing}",
    "take_off": "takes off {thing}",
    "adjust": "adjusts their {part}",
    "slide": "slides {thing}",
    "throw": "throws {thing}",
    "move_seat": "moves {thing}",
    "put": "puts {thing}",
    "toss": "throws {thing}",
    "knock_over": "knocks over {thing}",
    "draw_curtains": "draws the curtains",
    "step": "steps {dir}",
    "reach": "reaches out",
    "point_at": "points",
    "look_at": "looks",
}
"""Any other verb is said as the speaker's action for it is."""
FOR_ANOTHER = {
    "put_on": "puts {thing} on {who}",
    "take_off": "takes {thing} off {who}",
    "adjust": "adjusts {who}'s {part}",
}
JOINS = {
    **dict.fromkeys(("put_down", "drop", "write"), "on"),
    **dict.fromkeys(("slide", "throw", "reach"), "to"),
    **dict.fromkeys(("point_at", "look_at"), "at"),
    "take": "from",
    "pour": "into",
}
"""The word before whoever or whatever else the verb names."""
WHERE = {"hook": "on", "before": "in front of"}


def is_a_walk(event: Event) -> bool:
    return event.verb.startswith(("walk", "run"))


def is_slam(event: Event) -> bool:
    return event.verb == "close" and float(event.args.get("amount", 0)) >= SLAM


def is_story(event: Event, events: Sequence[Event]) -> bool:
    """Whether it gets a panel. `events` are those around it."""
    if is_a_walk(event):
        return bool(length(event.spots[1] - event.spots[0]) >= A_WALK_M)
    if event.verb in ("open", "close") and not is_slam(event):
        passages = (each for each in events if each.who == event.who and "door" in VERBS[each.verb].needs)
        return not any(
            max(each.start_s - event.end_s, event.start_s - each.end_s) < WITH_THE_DOOR_S for each in passages
        )
    is_telling = event.args.get("name") in TELLING_GESTURES
    return is_telling or bool(VERBS[event.verb].needs) or event.verb in (*POSTURES, "fall", "stumble", "jump")


def sound_in_words(event: Event) -> str:
    """What is heard of it that its picture can't show, if anything."""
    if event.verb == "sound" and (sound := SOUNDS.get(str(event.args.get("name")))):
        return sound.english
    return "A slam" if is_slam(event) else ""


def predicate(event: Event, names: Mapping[str, str], stage: Set) -> str:
    """Such as "gives the letter to Dennis". Empty for what is too slight to tell."""
    verb, args, other = event.verb, event.args, names.get(event.other or "", event.other)
    if verb == "gesture":
        return str(GESTURES[name]["does"]) if (name := str(args.get("name"))) in GESTURES else ""
    if verb == "turn":
        return "turns round" * (abs(float(args.get("deg", 0))) >= ABOUT_TURN_DEG)
    if verb == "handle":
        second, has_tool = event.second and _the(event.second), "tool" in args
        named = event.thing and "target" in args and _the(event.thing)
        how = str(args.get("how", "work"))
        return handwork_in_words(
            how, named or None, *((second, other) if has_tool else (None, other or second))
        )
    if verb == "pause":
        return "is silent" * (event.end_s - event.start_s >= A_SILENCE_S)
    if is_a_walk(event):
        gait = "runs" if verb.startswith("run") else "walks"
        return f"{gait} {_way(event, names, stage)}".strip() * is_story(event, ())
    if verb in FOOTING_VERBS:
        people = {key(word): name for who, name in names.items() for word in (who, name)}
        given = {name: str(each) for name, each in args.items() if VERBS[verb].args[name].kind == "name"}
        called = {name: people.get(key(each), in_words(each)) for name, each in given.items()}
        return footing_english(verb, args, called)
    if verb == "sit":
        seat = f"sits on {_the(event.thing)}" if event.thing else SAYS[verb]
        return f"{seat}, beside {other}" if other else seat
    if verb == "switch":
        way = args.get("way", "press")
        return f"{'presses' if way == 'press' else f'switches {way}'} {in_words(str(args.get('target')))}"
    if verb in ("put", "toss"):
        where = str(args.get("where", "on"))
        says = "hangs {thing}" if where == "hook" else SAYS[verb]
        return (
            f"{says.format(thing=_the(event.thing))} {WHERE.get(where, where)} {other or _the(event.second)}"
        )
    says = SAYS.get(verb) or touch_in_words(verb, args)
    says = says or next((each.english for each in VERBS[verb].actions.values()), "")
    says = FOR_ANOTHER.get(verb, says) if other else says
    says = "slams {thing}" if is_slam(event) else says
    named = "the wall" if verb == "lean" and not event.thing else _the(event.thing or event.second)
    blanks = {
        "thing": named,
        "who": other or "someone",
        "motion": str(args.get("name", "")).replace("_", " "),
    }
    words = says.format_map(defaultdict(str, {"dir": "back", "part": "clothes", **args, **blanks}))
    further = event.second or (event.thing if "{thing}" not in says and verb != "write" else None)
    if verb in JOINS and (further or other) and "{who}" not in says:
        return f"{words} {JOINS[verb]} {other or _the(further)}"
    return "" if verb == "look_at" else words


def errand(event: Event, names: Mapping[str, str]) -> str:
    """What its doer is doing before the event itself: "goes to the chair"."""
    if event.verb not in GOES_FIRST and "person" not in VERBS[event.verb].needs:
        return ""
    goal = names.get(event.other or "") or (event.thing and _the(event.thing))
    return f"goes to {goal}" if goal else ""


def caption(told: Sequence[tuple[str, str]]) -> str:
    """From pairs of a name and a predicate: "Nora stands up and shoves Dennis. Dennis leaves."."""
    sentences: list[tuple[str, list[str]]] = []
    for name, words in dict.fromkeys(told):
        if not sentences or sentences[-1][0] != name:
            sentences.append((name, []))
        sentences[-1][1].append(words)
    return " ".join(f"{name} {listed(parts)}." for name, parts in sentences)


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _the(thing: Thing | None) -> str:
    return re.sub(r" \d+$", "", thing.words) if thing else "something"


def _way(event: Event, names: Mapping[str, str], stage: Set) -> str:
    """A program mostly gives a walk's end as numbers, so what is there is found afresh."""
    (start, end), around = event.spots, event.around
    if event.thing:
        return f"to {_the(event.thing)}"
    nearest = (
        event.other
        if event.other in around
        else min(around, key=lambda who: length(around[who] - end), default=None)
    )
    if nearest and length(around[nearest] - end) < min(BESIDE_M, length(around[nearest] - start)):
        return f"up to {names.get(nearest, nearest)}"
    places = [
        each for each in stage.things if each.role in ("seat", "surface", "door") or each.kind == "window"
    ]
    place = min(places, key=lambda each: length(np.subtract(each.position[:2], end)), default=None)
    if place and length(np.subtract(place.position[:2], end)) < A_WALK_M:
        return f"to {_the(place)}"
    left = min(around, key=lambda who: length(around[who] - start), default=None)
    is_away = left and length(around[left] - end) > length(around[left] - start)
    return f"away from {names.get(left, left)}" if left and is_away else ""
