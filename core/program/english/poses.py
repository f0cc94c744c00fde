"""Parses clauses that position parts of the body, and gives the pose in body words."""

from dataclasses import replace
from typing import Any

from core.program.english.clause import LESS, MORE, Clause
from core.program.english.pose_sizes import parts_of, pose_key, sized
from core.program.english.pose_words import pose_in_words
from core.program.planning.step_builder import StepBuilder
from core.program.schema import PoseKey
from grammars.vocabulary import MAX_POSE_KEYS

KEY_FRAMES = 20
"""From one pose to the next, at an ordinary pace."""

Spec = dict[str, Any]

_ARM = "arms?|hands?|fists?|palms?|forearms?|elbows?"
_MOVE = "raise|lift|hold|put|place|rest|bring|extend|stretch|spread|move|swing|throw|keep|lay|press|take"
_TO_AND_FRO = "side to side|to fro"
_LANDMARKS = {
    "back_of_head": "back of head|behind head|neck",
    "forehead": "forehead|brow|temple",
    "head_top": "top of head|head|hair",
    "mouth": "mouth|lips",
    "chin": "chin",
    "face": "face|nose|eyes?|cheeks?",
    "chest": "chest|breast|heart",
    "belly": "belly|stomach|tummy",
    "hip": "hips?|waist",
    "ear": "ears?",
    "knee": "knees?|thighs?",
    "upper_arm": "shoulders?|upper arm",
    "elbow": "elbows?",
}
_SIDED = ("hip", "ear", "knee", "upper_arm", "elbow")
_LEVELS = {"head": "head|face|eyes?|ears?", "chest": "chest", "waist": "waist|hips?|belly|stomach"}
REST: Spec = {
    **{arm: {"dir": "down"} for arm in ("arm.L", "arm.R")},
    "head": {"turn": "ahead", "pitch": "level", "tilt": "level"},
    "trunk": {"bend": "upright", "side": "none", "twist": "none"},
    "shoulders": "level",
    "hands": "apart",
}
_GUARD = {"upper": "down", "forearm": "forward_up", "shape": "fist"}
_PUNCH = {"dir": "forward", "elbow": "straight", "shape": "fist"}


def read_pose(clause: Clause, plan: StepBuilder) -> bool:
    for reader in (_swings, _head, _touch, _arms, _trunk):
        trial = replace(clause)
        poses = reader(trial)
        if poses:
            vars(clause).update(vars(trial))
            rest = [{part: REST[part] for part in poses[0]}] if len(poses) == 1 else []
            times = clause.take_times() or 1
            _add(plan, ((poses + rest) * times)[: -1 if rest else None], clause, times)
            return True
    return False


def _add(plan: StepBuilder, poses: list[Spec], clause: Clause, times: int) -> None:
    """Poses in a row become one beat, so that a raised arm stays up while the head turns."""
    english = ", then ".join(dict.fromkeys(map(pose_in_words, poses))) + {1: "", 2: ", twice"}.get(
        times, f", {times} times"
    )
    keys: list[PoseKey] = []
    last = plan.steps[-1] if plan.steps else None
    if (
        last
        and last.verb == "pose"
        and len(last.args["keys"]) + len(poses) <= MAX_POSE_KEYS
        and not last.seconds
    ):
        keys = list(plan.steps.pop().args["keys"])
        if any("hands" in key.spec for key in keys) and {"arm.L", "arm.R"} & set(poses[0]):
            poses[0] = {"hands": "apart", **poses[0]}
        at_once = clause.link != "then" and not parts_of(keys[-1]) & set(poses[0])
        if at_once:
            more = pose_key(keys[-1].at, poses.pop(0), keys)
            keys[-1] = PoseKey(more.at, {**keys[-1].set, **more.set}, {**keys[-1].spec, **more.spec})
        english = last.english + (" and " if at_once else ", then ") + english
    # The pace goes into the keys, since the poses of one beat may each have their own.
    is_joined, gap, clause.pace = bool(keys), round(KEY_FRAMES / clause.pace), 1
    while keys or poses:
        while poses and len(keys) < MAX_POSE_KEYS:
            keys.append(pose_key((keys[-1].at if keys else 0) + gap, poses.pop(0), keys))
        plan.add("pose", english, together=bool(is_joined and last and last.together), keys=tuple(keys))
        keys, is_joined = [], False


def _for_arms(side: str | None, words: dict[str, str]) -> Spec:
    return {f"arm.{each}": words for each in ("LR" if side == "both" else side or "R")}


def _swings(clause: Clause) -> list[Spec]:
    """An arm that goes to and fro."""
    if clause.take("punch|jab|^box"):
        ends = [_GUARD, _PUNCH, _GUARD]
    elif clause.has("wave") and clause.drop("high|overhead|(?:above|over) head"):
        ends = [{"dir": "up"}, {"dir": "up_out"}]
        clause.times = clause.times or 3
    elif clause.has(_ARM) and clause.take("up down"):
        ends = [{"dir": "forward_up"}, {"dir": "forward_down"}]
        clause.times = clause.times or 2
    elif clause.has(_ARM) and clause.take("circle|circular|windmill|rotate"):
        ends = [{"dir": each} for each in ("forward", "up", "out", "down")]
    elif clause.has(_ARM) and (
        clause.take("to fro") or (clause.has("swing") and not clause.has("up|out|side"))
    ):
        ends = [{"dir": "forward_down"}, {"dir": "down_back"}]
        clause.times = clause.times or 2
    else:
        return []
    clause.side = {1: "L", -1: "R"}.get(clause.take_way(), clause.side)
    clause.drop(f"{_ARM}|{_MOVE}|wave|forward|draw|front")
    if counted := clause.take(r"\d+"):
        clause.count(float(counted[0]))
    return [_for_arms(clause.side, words) for words in ends]


def _head(clause: Clause) -> list[Spec]:
    if clause.take("(?:raise|lift|hunch) shoulders|shoulders (?:up|raise)"):
        return [{"shoulders": "up"}]
    if clause.has(_ARM) or not clause.take("head|chin"):
        return []
    phrase = "tilt" if clause.has("tilt|cock|lean|bend|tip") else "turn"
    if clause.take("up down"):
        clause.drop(f"tilt|tip|bob|{_MOVE}")
        return _both_ways(clause, "head", "pitch", ("up", "down"))
    if clause.take(_TO_AND_FRO):
        clause.drop(f"tilt|cock|lean|bend|tip|turn|rotate|{_MOVE}")
        return _both_ways(clause, "head", phrase, ("left", "right"))
    way = {1: "left", -1: "right"}.get(clause.take_way())
    if clause.drop("lower|drop|bow|hang|down|forward"):
        words = {"pitch": "down"}
    elif clause.drop("raise|lift|up|back|backward|high"):
        words = {"pitch": "up"}
    elif way or phrase == "tilt" or clause.has("turn|rotate"):
        words = {phrase: way or "left"}
    else:
        return []
    clause.drop(f"tilt|cock|lean|bend|tip|turn|rotate|(?:1 )?side|sideways|{_MOVE}")
    return [{"head": sized(clause, "head", words)}]


def _both_ways(clause: Clause, part: str, phrase: str, words: tuple[str, str]) -> list[Spec]:
    clause.times = clause.times or 2
    first = sized(replace(clause), part, {phrase: words[0]})
    return [{part: first}, {part: sized(clause, part, {phrase: words[1]})}]


def _touch(clause: Clause) -> list[Spec]:
    is_placed = clause.has(_ARM) and clause.has("on|onto|to|against|behind head|over (?!head)\\S+")
    if clause.has("height|level|front|above|overhead") or not (
        is_placed or clause.has("touch|cover|hold|clutch|grab|pat|rub|scratch")
    ):
        return []
    for landmark, words in _LANDMARKS.items():
        found = clause.take(f"(?:(left|right|other|opposite) )?({words})")
        if not found:
            continue
        side = (
            "both"
            if found[2].endswith("s") and found[2] != "lips" and not clause.has("hand|arm")
            else clause.side
        )
        if found[1] in ("left", "right") and landmark in _SIDED:
            own, is_arm = found[1][0].upper(), landmark in ("upper_arm", "elbow")
            side = side or ({"L": "R", "R": "L"}[own] if is_arm else own)
            landmark = f"{landmark}.{own}"
        clause.drop(f"{_ARM}|{_MOVE}|touch|cover|clutch|grab|against|fingers?")
        bend = {"trunk": {"bend": "forward"}} if landmark.startswith("knee") else {}
        return [{**_for_arms(side, {"hand": landmark}), **bend}]
    return []


def _arms(clause: Clause) -> list[Spec]:
    if not clause.has(_ARM) or not clause.has(
        f"{_MOVE}|lower|drop|bend|flex|straighten|up|down|out|together|behind|above|overhead|forward|sideways"
    ):
        return []
    if clause.has("reach|legs?|knees?|foot|feet"):
        return []
    if clause.take("together"):
        clause.drop(f"{_ARM}|{_MOVE}|front|chest")
        return [{**_for_arms("both", {"level": "chest", "elbow": "bent"}), "hands": "together"}]
    shape = {"shape": "fist"} if clause.has("fists?") else {}
    words = _arm_words(clause)
    clause.drop(f"{_ARM}|{_MOVE}|straight|straighten")
    return [_for_arms(clause.side, {**words, **shape})]


def _arm_words(clause: Clause) -> dict[str, str]:
    is_hand = clause.has("hands?|fists?")
    if clause.drop("lower|drop|down") and not clause.has("height|level"):
        clause.drop("back|sides?")
        return {"dir": "down"}
    if clause.take("(?:above|over) head|overhead"):
        clause.drop("high")
        return {"dir": "up", "elbow": "straight"}
    if clause.drop("behind|back|backward"):
        return {"dir": "down_back"}
    way = clause.take_way()
    clause.side = clause.side or {1: "L", -1: "R"}.get(way)
    is_out = clause.drop("sideways|sides?|spread|wide|apart|outward|outwards|horizontal|horizontally") or way
    is_across = clause.drop("across") or (way, clause.side) in ((1, "R"), (-1, "L"))
    is_forward = clause.drop("forward|front|ahead")
    flat = "across" if is_across else "out" if is_out else "forward" if is_forward else None
    flat = f"forward_{flat}" if is_across or (is_out and is_forward) else flat
    level = next((level for level, words in _LEVELS.items() if clause.take(words)), None)
    is_halfway, amount = clause.how_much == "halfway", clause.take_amount()
    is_level = clause.drop("shoulders?") or clause.take("90 degree") or is_halfway
    is_low = clause.take("(?:30|40|45|50) degree") or (amount == LESS and not is_halfway)
    is_high = clause.drop("high|sky|ceiling|vertical|vertically|diagonally") or (amount == MORE and not flat)
    clause.drop("height|level")
    if clause.drop("bend|flex"):
        return {"upper": flat or "down", "forearm": "up" if flat else "forward"}
    if level in ("chest", "waist") and flat in (None, "forward"):
        return {"upper": "down", "forearm": "forward_up" if level == "chest" else "forward"}
    if level:
        return {"dir": flat or "forward", "level": level, "elbow": "bent"}
    if is_low:
        return {"dir": f"down_{(flat or 'forward').rpartition('_')[2]}", "elbow": "straight"}
    if flat or is_level or (clause.has("out|extend|stretch") and not clause.has("up")):
        flat = flat or ("out" if clause.side == "both" and clause.has("out") else "forward")
        return {
            "dir": f"up_{flat}" if is_high and "_" not in flat and not is_level else flat,
            "elbow": "straight",
        }
    if is_hand and not is_high and not clause.has("air"):
        return {"upper": "forward_out", "forearm": "up"}
    return {"dir": "up", "elbow": "straight"}


def _trunk(clause: Clause) -> list[Spec]:
    has_trunk = clause.drop("(?:upper )?body|torso|trunk|waist|hips|chest|shoulders")
    if clause.take(
        "straighten(?: back)?|(?:bend|come|go|return) back (?=up|to)\\S+(?: original| upright)?(?: posture)?"
    ):
        return [{"trunk": REST["trunk"]}]
    is_twist = clause.take("twist") or (has_trunk and clause.take("turn|rotate"))
    if not is_twist and not clause.take("bend|lean|stoop|tilt|arch"):
        return []
    if not is_twist and clause.take("to fro"):
        return _both_ways(clause, "trunk", "bend", ("forward", "back"))
    if clause.take(_TO_AND_FRO):
        return _both_ways(clause, "trunk", "twist" if is_twist else "side", ("left", "right"))
    way = {1: "left", -1: "right"}.get(clause.take_way()) or (
        "left" if clause.drop("side|sideways") else None
    )
    if is_twist:
        return [{"trunk": sized(clause, "trunk", {"twist": way or "left"})}]
    bend = (
        "back"
        if clause.drop("back|backward|away")
        else "forward"
        if clause.drop("forward|down|over") or not way
        else None
    )
    words = {name: word for name, word in (("bend", bend), ("side", way)) if word}
    return [{"trunk": sized(clause, "trunk", words)}]
