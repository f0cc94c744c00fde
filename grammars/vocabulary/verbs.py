"""Each verb of the motion language, declared once. `rows.py` explains the fields."""

from collections.abc import Mapping
from dataclasses import replace

from grammars.vocabulary.body import BEAT_MOODS, FACE_KEYS, GESTURES, HAND_SHAPES, MAX_REACH_M, SIDES
from grammars.vocabulary.clothes_verbs import CLOTHES_VERBS
from grammars.vocabulary.contact_verbs import CONTACT_VERBS
from grammars.vocabulary.footing_verbs import FOOTING_VERBS
from grammars.vocabulary.handwork import HANDLE
from grammars.vocabulary.rows import FLOOR_DIRECTIONS, Action, Arg, English, Verb
from grammars.vocabulary.sound import SOUND_VERBS
from grammars.vocabulary.stowing_verbs import STOWING_VERBS
from grammars.vocabulary.thing_verbs import THING_VERBS
from grammars.vocabulary.touch_verbs import TOUCH_VERBS

_DISTANCE = Arg("number", 0.2, 50, required=True)
_FLOOR = Arg("floor", -MAX_REACH_M, MAX_REACH_M, required=True)
_POINT = Arg("point", -MAX_REACH_M, MAX_REACH_M, required=True)
_AMOUNT = Arg("number", 0, 1, default=1.0)
_FORCE = Arg("number", 0, 1, default=0.5)
_SIDE = Arg("choice", choices=SIDES)
_EITHER_OR_BOTH = Arg("choice", choices=(*SIDES, "both"))
_MOOD = Arg("choice", choices=BEAT_MOODS)
_WALK = {"speed": Arg("number", 0.3, 1.8), "mood": _MOOD}
_RUN = {"speed": Arg("number", 1.8, 6), "mood": _MOOD}
_STAY = {"stay": Arg("flag", default=False)}
_SPAN = Arg("integer", 0, 240)
_THING = Arg("name", names="thing", also=("thing", "what", "name"))
_PERSON = Arg("name", names="person", required=True, also=("who",))
_WAY = Arg(
    "choice",
    choices=tuple(FLOOR_DIRECTIONS),
    words={
        "right": "right",
        "left": "left|sideways|side",
        "forward": "forward|ahead|face",
        "back": "back|backward",
    },
)
_RARE = 0.002


def _posture(name: str, about: str, english: str) -> Verb:
    actions = {name: Action(english, _RARE, ("posture",))}
    return Verb(about, ("legs", "trunk"), name, _STAY, one_speed=True, actions=actions)


VERBS: Mapping[str, Verb] = {
    "idle": Verb(
        "Breathes, blinks and shifts weight. With `still`, neither shifts nor gestures.",
        (),
        "idle 96",
        {"still": Arg("flag", default=False)},
        frames=48,
        seconds=2.0,
        timing="held",
    ),
    "say": Verb(
        "Speaks the line, or its next few `words`. Without it, the line starts with the move.",
        (),
        "gesture name=sigh\nsay\ngesture name=shrug",
        {"words": Arg("integer", 1, 500)},
        needs=("line",),
        timing="own",
        actions={"say": Action("says the line", when="directed")},
    ),
    "pause": Verb(
        "Holds a silence, which the next line waits for.",
        (),
        "pause 72",
        frames=19,
        seconds=0.8,
        actions={"pause": Action("pauses", 0.1, ("errand",), when="in_company", cues=("hmm", "um"))},
    ),
    **SOUND_VERBS,
    "walk": Verb(
        "Walks straight ahead.",
        ("legs",),
        "walk distance=3",
        {"distance": _DISTANCE, **_WALK},
        timing="own",
        travels=True,
    ),
    "walk_to": Verb(
        "Turns to a spot and walks there.",
        ("legs",),
        "walk_to ahead=1.5 left=1.5",
        {"target": _FLOOR, **_WALK},
        timing="own",
        travels=True,
        reorients=True,
        actions={
            "go_to": Action("walks over to {thing}", 0.15, ("errand",), when="landmark"),
            "cross": Action("crosses the floor", when="directed"),
        },
    ),
    "run": Verb(
        "Runs straight ahead.",
        ("legs", "trunk"),
        "run distance=6",
        {"distance": _DISTANCE, **_RUN},
        timing="own",
        travels=True,
        athletic=True,
    ),
    "run_to": Verb(
        "Turns to a spot and runs there.",
        ("legs", "trunk"),
        "run_to ahead=3 left=-3",
        {"target": _FLOOR, **_RUN},
        timing="own",
        travels=True,
        reorients=True,
        athletic=True,
    ),
    "turn": Verb(
        "Steps round; left is positive.",
        ("legs",),
        "turn deg=180\nturn deg=180",
        {"deg": Arg("number", -180, 180, required=True)},
        timing="paced",
        travels=True,
        reorients=True,
    ),
    "step": Verb(
        "Steps back, forward or sideways, and keeps facing the same way.",
        ("legs",),
        "step dir=back distance=0.9\nstep dir=left",
        {
            "dir": Arg(
                "choice",
                choices=tuple(FLOOR_DIRECTIONS),
                default="back",
                words={
                    "right": "right(?! foot)",
                    "left": "left(?! foot)|sideways|aside|side|sidestep",
                    "forward": "forward|ahead",
                    "back": "back|backward|retreat|reverse",
                },
            ),
            "distance": Arg("number", 0.1, 10, default=0.45),
        },
        seconds=1.5,
        timing="paced",
        travels=True,
        english=English(
            reads="(?:^(?!.*walk).*step(?: .*)? (?:back|left|right|side)|move back)(?! in| to| foot)"
            "|(?:step|walk|move|go|edge|shuffle) (?:.* )?(?:backward|sideways|aside|in reverse)"
            "|^(?:take )?(?:half )?(?:1 )?(?:[a-z]+ )?step forward$|sidestep|back (?:away|off|up)|retreat",
            uses="step|pace|take|walk|move|go|edge|shuffle|away|side|sideways|sidestep|from {who}",
            says="steps {dir} {distance:.1f} m",
        ),
        actions={
            "step_back": Action("steps back", 0.3, ("travel",), when="has_room", args={"dir": "back"}),
        },
    ),
    "lean": Verb(
        "Goes to a wall, a counter or a table and leans on it, until the legs next do something.",
        ("legs", "trunk"),
        "lean on=counter\nidle 48",
        {"on": Arg("name", names="thing", also=("target", "against"))},
        needs=("support",),
        reorients=True,
        actions={
            "lean_on": Action("leans on {thing}", 0.5, ("errand",), when="can_lean", seated_weight=_RARE)
        },
    ),
    **FOOTING_VERBS,
    "stumble": Verb(
        "Loses balance, and catches it in a few quick steps.",
        ("legs", "trunk", "arms"),
        "stumble dir=back",
        {"dir": _WAY, "distance": Arg("number", 0.2, 1.2, default=0.8)},
        seconds=1.8,
        timing="own",
        one_speed=True,
        travels=True,
        english=English(
            reads="(?:stumble|stagger|lurch|reel|trip|lose (?:balance|footing))"
            "(?! (?:(?:over|on|through) (?:word|line|name)s?|upon|across|off|in|into|out|up|toward|{who})\\b"
            "| to (?!left|right|side))",
            uses="stumble|stagger|lurch|reel|trip|lose|balance|footing|step|away",
            says="stumbles {dir}",
        ),
        actions={"stumble": Action("stumbles", 0.01, ("travel", "hands"), when="has_room")},
    ),
    "fall": Verb(
        "Falls to the floor and stays there. `stand` gets up.",
        ("legs", "trunk", "arms"),
        "fall dir=back\nstand",
        {"dir": _WAY},
        one_speed=True,
        reorients=True,
        ends_in="lie",
        english=English(
            reads="(?<!face )(?:fall|collapse|faint|topple|tumble|crumple)"
            "(?= (?:over|down|back|backward|forward|left|right|sideways|flat)(?! (?:in|into|on|onto|against) "
            "(?!floor|back|face))\\b| (?:on|onto|to) (?:floor|back|face|side|left|right)\\b|$)",
            uses="fall|collapse|faint|topple|tumble|crumple|flat|floor|side",
            says="falls {dir}",
        ),
        actions={"fall": Action("falls", _RARE, ("posture", "hands"), when="has_room")},
    ),
    "jump": Verb(
        "Jumps from both feet.",
        ("legs", "trunk"),
        "jump",
        {"height": Arg("number", 0.1, 0.6, default=0.25), "distance": Arg("number", 0, 1.5, default=0.0)},
        seconds=1.4,
        timing="own",
        one_speed=True,
        travels=True,
        athletic=True,
        actions={"jump": Action("jumps", 0.01, ("travel",), shows=("happy",))},
    ),
    "crouch": _posture("crouch", "Squats, holds and gets up.", "crouches"),
    "kneel": _posture("kneel", "Kneels, holds and gets up.", "kneels"),
    "sit": Verb(
        "Sits on the floor, holds and gets up; or walks up to a seat, sits `on` it and stays.",
        ("legs", "trunk"),
        "sit",
        {**_STAY, "on": Arg("name", names="thing", also=("target",)), "beside": Arg("name", names="person")},
        one_speed=True,
        actions={
            "sit": Action("sits on the floor", _RARE, ("posture",)),
            "sit_on": Action(
                "sits on {thing}",
                9.0,
                ("errand",),
                when="free_seat",
                cues=("sit", "seat", "tired"),
                seated_weight=_RARE,
            ),
        },
    ),
    "lie": _posture("lie", "Lies on the back, holds and gets up.", "lies down"),
    "stand": Verb(
        "Gets up after `stay`.",
        ("legs", "trunk"),
        "kneel stay=true\nstand",
        seconds=2.0,
        timing="own",
        one_speed=True,
        # Someone on the floor soon gets up. Someone on a seat is there to stay a while.
        actions={"stand": Action("stands up", 30.0, ("posture",), seated_weight=0.25)},
    ),
    "look_at": Verb(
        "Looks: eyes, then head, then chest.",
        ("head",),
        "look_at target=2,-1,1.9\nlook_at target=-2,-1,0.6",
        {"target": replace(_POINT, height_m=1.6), "amount": _AMOUNT},
        frames=36,
        seconds=1.7,
        timing="held",
        actions={"look_toward": Action("looks at {thing}", 0.8, ("gaze",), when="in_view")},
    ),
    "express": Verb(
        "Makes a face, holds it and lets it go.",
        ("face",),
        "express keys=surprised:1\nexpress keys=laugh:1",
        {"keys": Arg("face", 0, 1, FACE_KEYS, required=True), "onset": _SPAN, "apex": _SPAN, "offset": _SPAN},
        frames=36,
        seconds=2.0,
        timing="held",
    ),
    "hand": Verb(
        "Shapes a hand, which keeps the shape.",
        ("fingers",),
        "pose\n at 10 arm.R upper down forearm up\n at 70 head pitch level\n"
        "hand side=R shape=fist @14\nhand side=R shape=point @34\nhand side=R shape=open @54",
        {
            "side": _EITHER_OR_BOTH,
            "shape": Arg("choice", choices=HAND_SHAPES, required=True),
            "amount": _AMOUNT,
        },
        frames=12,
        seconds=1.5,
        timing="held",
    ),
    "reach": Verb(
        "Puts a palm on a point.",
        ("arms", "trunk"),
        "reach ahead=0.3 right=0.25 height=0.45",
        {"side": _SIDE, "target": replace(_POINT, height_m=1.2), "hold": _SPAN},
        frames=30,
        seconds=1.8,
        one_speed=True,
    ),
    "point_at": Verb(
        "Points a finger at a point.",
        ("arms",),
        "point_at target=-2,-3,1.5",
        {"side": _SIDE, "target": replace(_POINT, height_m=1.4)},
        frames=36,
        seconds=1.8,
        timing="held",
        actions={"point_toward": Action("points at {thing}", 0.15, ("hands",), when="in_view")},
    ),
    "pose": Verb(
        "Passes through poses, holds the last and returns.",
        ("arms", "head", "trunk"),
        "pose\n at 16 arm.L dir out; arm.R dir out\n at 40 arm.L dir up; arm.R dir up",
        {"keys": Arg("poses", required=True)},
        timing="held",
    ),
    "gesture": Verb(
        "Makes a named gesture.",
        ("arms", "head", "trunk"),
        "gesture name=wave",
        {
            "name": Arg("choice", choices=tuple(GESTURES), required=True),
            "side": _EITHER_OR_BOTH,
            "amount": _AMOUNT,
            "times": Arg("integer", 1, 8),
        },
        timing="paced",
    ),
    "pick_up": Verb(
        "Goes to a thing and takes it.",
        ("legs", "trunk", "arms"),
        "pick_up target=cup\nidle 24",
        {"target": replace(_THING, required=True), "side": _SIDE},
        needs=("thing",),
        reorients=True,
        actions={"pick_up": Action("picks up {thing}", 6.0, ("errand", "hands"), when="can_lift")},
    ),
    "put_down": Verb(
        "Puts what is held on a thing, or on the nearest surface.",
        ("legs", "trunk", "arms"),
        "pick_up target=cup\nidle 12\nput_down",
        {"target": _THING, "on": Arg("name")},
        needs=("thing",),
        reorients=True,
        actions={"put_down": Action("puts down {thing}", 1.2, ("errand", "hands"), when="holding")},
    ),
    "give": Verb(
        "Goes to someone and hands them what is held.",
        ("legs", "trunk", "arms"),
        "pick_up target=cup\ngive to=Friend",
        {"to": _PERSON, "target": _THING},
        needs=("thing", "person"),
        reorients=True,
        actions={"give": Action("gives {thing} to {who}", 0.5, ("errand", "hands"), when="can_be_given")},
    ),
    **THING_VERBS,
    **CLOTHES_VERBS,
    "handle": HANDLE,
    **STOWING_VERBS,
    "shake_hands": Verb(
        "Goes to someone and shakes their hand.",
        ("legs", "trunk", "arms"),
        "shake_hands target=Friend",
        {"target": replace(_PERSON, also=("who", "with", "to"))},
        needs=("person",),
        reorients=True,
        english=English(
            reads="shake (?:{who} )?hands?(?! out| dry)|handshake",
            uses="shake|handshake|hands?",
            says="shakes hands with {who}",
        ),
        actions={
            "shake_hands": Action(
                "shakes hands with {who}",
                0.03,
                ("errand", "hands"),
                when="both_have_a_hand_free",
                cues=("deal", "agreed", "congratulations", "meet"),
            )
        },
    ),
    "touch": Verb(
        "Goes to someone and lays a hand on their shoulder.",
        ("legs", "trunk", "arms"),
        "touch target=Friend",
        {"target": _PERSON, "side": _SIDE},
        needs=("person",),
        reorients=True,
        english=English(
            reads="(?:(?:put|lay|place|rest) .*hands? on|touch|pat|tap|squeeze) {who} (?:.* )?shoulder"
            "|(?:touch|pat|comfort) {who}$|(?:put|lay|place|rest) hand on shoulder(?: of {who})?",
            uses="hands?|put|lay|place|rest|touch|pat|tap|squeeze|comfort|shoulder",
            says="puts a hand on {who}'s shoulder",
        ),
        actions={
            "touch": Action(
                "puts a hand on {who}'s shoulder",
                0.08,
                ("errand", "hands"),
                when="shoulder_in_reach",
                cues=("sorry", "worry"),
            )
        },
    ),
    **CONTACT_VERBS,
    **TOUCH_VERBS,
    "open": Verb(
        "Opens a door, a window, a prop, or furniture that has a door or a drawer.",
        ("legs", "trunk", "arms"),
        "open target=door",
        {"target": replace(_THING, required=True), "amount": _FORCE},
        needs=("thing",),
        reorients=True,
        actions={
            "open": Action("opens {thing}", 0.1, ("errand", "hands"), when="shut", cues=("air", "stuffy"))
        },
    ),
    "close": Verb(
        "Closes what `open` opens. An `amount` near 1 slams a door or a window.",
        ("legs", "trunk", "arms"),
        "open target=door\nclose target=door amount=1",
        {"target": replace(_THING, required=True), "amount": _FORCE},
        needs=("thing",),
        reorients=True,
        actions={
            "close": Action("closes {thing}", 0.4, ("errand", "hands"), when="ajar", cues=("cold", "draught"))
        },
    ),
    "knock": Verb(
        "Goes to a door or a window and knocks on it. Someone who is outside stays there.",
        ("legs", "trunk", "arms"),
        "knock target=door",
        {
            "target": replace(_THING, required=True),
            "times": Arg("integer", 1, 8, default=3),
            "amount": _FORCE,
            "side": _SIDE,
        },
        needs=("thing",),
        reorients=True,
        actions={
            "knock": Action("knocks on {thing}", 0.01, ("errand", "hands"), when="shut", cues=("knock",))
        },
    ),
    "enter": Verb(
        "Walks into the scene, by the door if there is one. With the door as its target, stops just inside.",
        ("legs", "trunk"),
        "enter",
        {"target": Arg("name", names="thing")},
        needs=("door",),
        actions={"enter": Action("comes in", when="directed")},
    ),
    "exit": Verb(
        "Walks out of it.",
        ("legs", "trunk"),
        "exit",
        {"target": Arg("name", names="thing")},
        needs=("door",),
        reorients=True,
        actions={
            "exit": Action(
                "leaves",
                _RARE,
                ("errand", "hands"),
                when="in_company",
                cues=("goodbye", "bye", "goodnight", "leaving"),
            )
        },
    ),
    "clip": Verb(
        "Plays a motion from the library. One that sits goes to a free seat, or to the one that `on` names.",
        ("legs", "trunk"),
        "",
        {"name": Arg("name", names="motion", required=True), "on": Arg("name", names="thing")},
        needs=("motion",),
        athletic=True,
        actions={"clip": Action("performs {motion}", 0.3, ("errand", "hands"), when="short_motion")},
    ),
}
