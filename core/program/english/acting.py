"""Parses clauses about gestures, faces, looks, pointing and reaching. Each reader says if it matched."""

import re
from functools import cache

from core.program.english.clause import LESS, MORE, NUMBER, Clause
from core.program.english.legs import length_m, person
from core.program.english.splitting import clauses_of
from core.program.english.words import LEXICON
from core.program.planning import actions, aiming
from core.program.planning.step_builder import WIDEST_LOOK_DEG, StepBuilder, hand_in_words
from grammars.vocabulary import ACTIONS, FACE_KEYS, GESTURES, VERBS

MOOD_FACES = {
    **{"sleepy": "tired", "exhausted": "tired", "sad": "sad", "nervous": "afraid", "angry": "angry"},
    **{"happy": "smile", "proud": "smile", "confident": "smile", "sneaky": "thoughtful"},
}
BLINK_S = 0.5
_FACES_IN_WORDS = {
    **{key: ACTIONS[key] for key in FACE_KEYS if key in ACTIONS},
    **{"blink": "closes the eyes", "eyeBlinkLeft": "winks", "eyeBlinkRight": "winks the right eye"},
    **{"brows_up": "raises the eyebrows", "jaw_open": "opens the mouth"},
    **{"tongueOut": "sticks the tongue out", "cheekPuff": "puffs the cheeks"},
}
_HANDS = "(?:with |use )?(?:hands?|arms?|index finger|fingers?)"
_POSED_INSTEAD = ("raise_hand", "tilt_head", "open_arms", "stretch")
"""Their plain English may go on to say how high or which way, which only a pose can follow."""
_SHAPES = {
    "fist": "(?:clench|make|close|ball) (?:hands? )?(?:into )?fists?|(?:clench|close) hands?|fists? clench",
    "open": "open (?:hands?|palms?|fists?)|(?:spread|splay) fingers|unclench(?: fists?| hands?)?",
    "relaxed": "relax (?:hands?|fingers|fists?)",
}


@cache
def _gesture_patterns() -> list[tuple[str, str]]:
    listed = [(name, words) for name, words in LEXICON["gestures"].items() if name in GESTURES]
    own = [
        (name, f"{re.escape(clauses_of(gesture['does'])[0].text)}")
        for name, gesture in GESTURES.items()
        if name not in _POSED_INSTEAD
    ]
    # The longer English goes first, so that "waves it away" is not a wave.
    return [*(each for each in own if " " in each[1]), *listed, *own]


def read_gesture(clause: Clause, plan: StepBuilder) -> bool:
    if clause.has("bow head|head bow"):
        return False
    name = next((name for name, words in _gesture_patterns() if clause.take(words)), None)
    if name is None:
        return False
    other = person(clause, plan)
    if other and abs(plan.off(other.place)) > 30:
        actions.act(plan, "turn_to", other)
    if counted := clause.take(NUMBER + "(?! degree)"):
        clause.count(float(counted[1]))
    clause.times = clause.times or repeats_in(name, clause.seconds)
    amount = clause.take_amount()
    if name == "bow" and (degrees := clause.number("degree")):
        amount = round(min(degrees / 45, 1), 2)
        clause.trouble = "a bow is at most about 45°" if degrees > 60 else ""
    clause.drop(f"{_HANDS}|forward|back|low|up down|side to side|to fro|give|yes|no")
    plan.gesture(name, clause.side, clause.take_times(), _size(clause) or amount)
    return True


def repeats_in(gesture: str, seconds: float | None) -> int | None:
    """A long wave is many waves, and not a slow one."""
    if not seconds or "repeat" not in GESTURES[gesture]:
        return None
    each_s = sum(key["ticks"] for key in GESTURES[gesture]["repeat"]) / 24
    return int(min(max(seconds / each_s - 1, 1), VERBS["gesture"].args["times"].high))


def _size(clause: Clause) -> float | None:
    return LESS if clause.drop("small|tiny|half") else MORE if clause.drop("big|large|wide|huge") else None


def read_face(clause: Clause, plan: StepBuilder) -> bool:
    is_brief = clause.has("blink|wink")
    key = next((key for key, words in LEXICON["faces"].items() if clause.take(words)), None)
    if (
        key is None
        and clause.mood
        and not clause.has("look (?:up|down|around)")
        and not set(clause.left_over) - {"look", "feel", "get", "face", "appear", "become"}
    ):
        key = MOOD_FACES[clause.mood]
    if key is None:
        return False
    clause.drop("look|feel|get|face|appear|become|give|expression")
    if key == "eyeBlinkLeft" and (eye := clause.take("(left|right|1) eye")):
        key = "eyeBlinkRight" if eye[1] == "right" else key
    if is_brief and not clause.seconds:
        clause.seconds = BLINK_S / clause.pace
    other = person(clause, plan)
    express(plan, key, clause.take_amount() or _size(clause))
    if other:
        plan.look(other.eyes, together=True)
    return True


def express(plan: StepBuilder, key: str, strength: float | None = None) -> None:
    english = _FACES_IN_WORDS.get(key, f"makes the face {key}")
    plan.add("express", english, keys={key: strength or usual_strength(key)})


def usual_strength(key: str) -> float:
    return 1.0 if "blink" in key.lower() else actions.FACE_STRENGTH


def shape_hand(plan: StepBuilder, shape: str, side: str | None = None) -> None:
    english = {"fist": "makes a fist", "open": "opens the fingers", "relaxed": "relaxes the fingers"}
    said = english.get(shape, f"shapes the fingers to {shape}") + hand_in_words(side)
    plan.add("hand", said, side=side or "R", shape=shape)


def read_hand(clause: Clause, plan: StepBuilder) -> bool:
    shape = next((shape for shape, words in _SHAPES.items() if clause.take(words)), None)
    if shape is None:
        return False
    clause.drop(_HANDS)
    shape_hand(plan, shape, clause.side)
    if plan.scene and shape != "relaxed":
        plan.add("hand", "lets it go", side=clause.side or "R", shape="relaxed")
    return True


def read_look(clause: Clause, plan: StepBuilder) -> bool:
    is_glare = clause.has("glare")
    if not clause.take(
        "look|glance|stare|gaze|glare|peer|peek|watch|avert (?:eyes|gaze)|(?:lower|drop) (?=eyes|gaze)\\S+"
    ):
        return False
    other = person(clause, plan)
    if clause.take("away") or "avert" in clause.said:
        actions.act(plan, "look_away")
    elif other:
        clause.drop("back|eyes?|give")
        actions.act(plan, "look_at", other)
    else:
        is_down = bool(re.search("lower|drop", clause.said))
        if clause.has("behind|back|backward") and not clause.has("shoulder"):
            clause.trouble = f"a look goes at most {WIDEST_LOOK_DEG}° to the side"
        degrees, rise = _direction(clause, sideways_deg=65)
        share = 0.4 if clause.take_smallness() else 1
        aiming.look_toward(plan, share * degrees, share * (-1 if is_down else rise))
    if is_glare:
        plan.add("express", ACTIONS["angry"], together=True, keys={"angry": actions.FACE_STRENGTH})
    return True


def read_point(clause: Clause, plan: StepBuilder) -> bool:
    if not clause.take("point|indicate"):
        return False
    clause.drop(_HANDS)
    side = clause.one_side
    other = person(clause, plan)
    if other or (plan.scene and not clause.left_over and not clause.has("up|down")):
        actions.act(plan, "point_at", other, side=side)
        return True
    if clause.take("(?:him|her|it)self|themselves"):
        plan.gesture("hand_on_heart", side)
        clause.trouble = "a finger can't point back at its own body"
        return True
    aiming.point_toward(plan, *_direction(clause, sideways_deg=75), clause.side)
    return True


def read_reach(clause: Clause, plan: StepBuilder) -> bool:
    if not clause.take("reach") and (plan.scene or clause.has("them") or not clause.take("grab|grasp|touch")):
        return False
    clause.drop(_HANDS)
    side = clause.one_side
    other = person(clause, plan)
    if other or (plan.scene and not clause.left_over and not clause.has("up|down")):
        actions.act(plan, "reach_to", other, side=side)
        return True
    stated = length_m(clause) if clause.has("high|height") else None
    if not aiming.reach_toward(plan, *_direction(clause, sideways_deg=60), clause.side, stated):
        clause.trouble = "that is out of reach"
    return True


def read_wait(clause: Clause, plan: StepBuilder) -> bool:
    if clause.has("stand") and plan.posture != "stand":
        clause.drop("stand|still|upright|straight")
        plan.take_posture("stand")
        return True
    is_end = bool(clause.has("stop|halt|stand"))
    if not clause.drop("wait|idle|stop|halt|breathe|listen|stay|remain|stand|rest|relax|nothing"):
        return False
    if clause.drop("put|where .*"):
        plan.denied.add("turn")
    clause.drop("upright|straight|long|short|come|(?:for|to) (?:@\\d|them)")
    clause.take_smallness()
    # A walk ends with a stop of its own.
    if clause.seconds or not (is_end and plan.steps):
        plan.add("idle", "waits")
    return True


def _direction(clause: Clause, sideways_deg: float) -> tuple[float, int]:
    """A bearing, and 1 for up or −1 for down."""
    way = clause.take_way() or (1 if clause.take("side|sideways|aside") else 0)
    is_behind = clause.drop("behind|back|backward|shoulder")
    is_ahead = clause.drop("forward|ahead|front|straight|distance|horizon")
    rise = clause.drop("up|upper|high|above|overhead|sky|ceiling|stars") - clause.drop(
        "down|low|floor|feet|shoes|below"
    )
    return (way or 1) * 150 if is_behind else way * (sideways_deg / 2 if is_ahead else sideways_deg), rise
