"""Finds the sound that a sentence calls for: "The phone rings.", "A KNOCK at the door.", "hears a shot"."""

import re
from functools import cache

from core.program.english.clause import Clause
from core.program.planning.step_builder import StepBuilder
from grammars.vocabulary import SOUNDS

_PHONE = r"(?:tele|cell ?|smart ?)?phone|cell|mobile|landline"
_SOUNDS_OFF = r"go(?:es|ing)? off|went off|sound\w*"
_MAKERS = (
    ("buzz", f"{_PHONE}|pager", r"buzz\w*|vibrat\w+|ping\w*|ding\w*|beep\w*"),
    ("phone", _PHONE, rf"rings?|ringing|rang|trill\w*|chirp\w*|shrill\w*|jangl\w+|{_SOUNDS_OFF}"),
    ("alarm", "alarms?(?: clock| bell)?|timer|smoke detector", rf"ring\w*|rang|beep\w*|blar\w+|buzz\w*|"
     rf"shriek\w*|wail\w*|ding\w*|{_SOUNDS_OFF}"),
    ("doorbell", "(?:door ?)?bell|buzzer|intercom", rf"ring\w*|rang|chim\w+|jingl\w+|tinkl\w+|buzz\w*|"
     rf"ding\w*|goes$|{_SOUNDS_OFF}"),
    ("knock", "someone|somebody",
     r"(?:knock|rap|pound|bang|hammer)(?:s|p?ing|p?ed)?(?= (?:on|at)\b|\W*$| \w+ly)"),
    ("slam", "door|gate", r"slam\w*|bang\w*|crash\w* shut"),
    ("door", "door|gate", r"creak(?!\w* open)\w*"),
    ("glass", "glass|window|bottle|vase|mirror", r"shatter\w*|smash\w*|breaks?|breaking|broke"),
    ("crash", "something|dishes|pans|plates?|crockery", r"crash\w*|smash\w*|clatter\w*|shatter\w*|breaks"),
    ("thud", "something|body", r"thud\w*|thump\w*|hits the (?:floor|ground)"),
    ("gunshot", "shots?|gun|pistol|rifle", r"r[ia]ngs? out|(?:is |are )?fire[sd]|crack\w*|go(?:es)? off"),
    ("horn", "car|truck|taxi|cab|horns?", r"honk\w*|blar\w+|hoot\w*|beep\w*|toot\w*"),
    ("car", "cars?|truck|taxi|cab|van|engine", r"(?:pull|driv|drove|roar|speed|go|went|roll)\w* "
     r"(?:up|in|into|away|off|by|past|out)|pass\w*|approach\w*|arriv\w+|rev(?:s|ving)|idl\w+|starts(?! to)"),
    ("dog", "dogs?|hound|puppy", r"bark\w*|howl\w*|yap\w*|yelp\w*"),
    ("clock", "clock", r"tick\w*|chim\w+|strik\w+|struck|toll\w*"),
    ("kettle", "(?:tea ?)?kettle", r"whistl\w+|boil\w*|scream\w*|shriek\w*|sing\w*|hiss\w*"),
    ("music", "radio|jukebox|stereo|record|song|piano|band", r"play\w*|blar\w+|croon\w*|comes on|strikes up"),
)  # fmt: skip
"""Each sound, what makes it, and what that does."""
_NOISES = {
    "knock": r"knock(?:ing)?|knocks(?= (?:at|on)\b|\W*$)"
    r"|(?:rap|tap|pounding|banging)s?(?= (?:at|on) \w+ (?:\w+ )?door)",
    "doorbell": "door ?bell|ding[- ]dong",
    "phone": "ringtone|ringing (?:tele)?phone",
    "buzz": "buzz(?:ing)?",
    "slam": "(?:door )?slam|slamming door",
    "footsteps": r"foot ?steps?|footfalls?|steps(?= (?:approach|reced|echo)\w*)",
    "glass": "(?:breaking|shattering) glass",
    "crash": "(?:car )?crash|smash|clatter",
    "thud": "thud|thump",
    "thunder": "thunder(?:clap)?",
    "gunshot": r"gun ?shots?|gunfire|bang(?=\W*$)",
    "siren": "sirens?",
    "horn": "(?:car|truck|taxi) horns?|honk(?:ing)?",
    "dog": "barking(?: dogs?)?",
    "clock": "ticking(?: clock)?",
    "music": "music|jazz|muzak",
}
"""Nouns that are a sound in themselves."""
_HEARD = {
    "phone": _PHONE,
    "doorbell": "bell|buzzer",
    "door": "door",
    "glass": "glass",
    "gunshot": "shots?",
    "horn": "horn",
    "car": "cars?|engine|truck|tires|tyres",
    "dog": "dogs?",
    "alarm": "alarm(?: clock)?",
    "clock": "clock",
    "kettle": "kettle",
}
"""Things that stand for their sound after "hears" or "the sound of"."""
_FAR_OFF = (
    r"somewhere|outside|upstairs|downstairs|overhead|above|below|nearby|next door|off ?(?:stage|screen)|o\.s"
    r"|far (?:off|away)|in the distance|distant|down the hall|in (?:another|the next|the other) room"
)
_QUALITIES = (
    r"a|an|the|another|some|his|her|their|its|\w+['’]s|one|two|three|four|several|more|single|loud|louder|soft"
    r"|sharp|sudden|faint|heavy|light|quick|slow|dull|low|muffled|quiet|gentle|urgent|insistent|timid|firm|hard"
    r"|huge|great|terrific|tremendous|almighty|deafening|approaching|running|hurried|brisk|far-off|second|old"
    r"|front|back|side|screen|kitchen|bedroom|office|desk|wall|hall|shop|house|car|police|ambulance|fire|smoke"
    r"|grandfather|neighbou?r|classical|pop|rock|dance|piano|jazz|tinny|\w+ly|then|now|just|and|but|again|still"
    r"|sfx|fx|sound|there(?: is| are| comes|['’]s)|from"
    r"|(?:clap|roll|rumble|crack|peal|burst|wail|blast|crash) of"
)
_LEAD = rf"^\W*(?:(?:{_FAR_OFF}|{_QUALITIES})\b\W*){{0,8}}?"
_HEARING = re.compile(r"\b(?:hears?|heard|hearing|sounds? of|noise of)\b", re.I)
_NOT_HEARD = re.compile(
    r"\b(?:not|never|no|nobody|if|though|would|could|might|will|wait\w* for"
    r"|(?:stop|cease|quit|fade|die|end)[sd]?|stopped|cuts? (?:out|off))\b|n['’]t\b|\?",
    re.I,
)
_AFTER_A_NOISE = (
    r"(?=\W*$|\s*[,.;:!(—–-]| (?:at|on|in|from|of|off|up|down|as|and|is heard|are heard|can be heard|again"
    rf"|{_FAR_OFF}|(?:sound|ring|rang|come|echo|roll|rumbl|crash|crack|boom|wail|blar|play|drift|swell|shak|rattl"
    r"|approach|reced|pound|thump|start|begin|pass|grow|fill|chim|go|break"
    r"|interrupt|cross|howl|clap)\w*)\b)"
)
_PLACE = r"(?: (?:on|in|over|above|by|beside|at) (?:\w+ ){0,2}?\w+)?"
_BEGINS = r"(?: (?:\w+ly|is|are|still|keeps|(?:start|begin|began|continu)\w*(?: to)?))*"
_CLAUSES = re.compile(
    r"(?<=[.!?;])(?<!o\.s\.)\s+|\s+(?:--|—)\s+"
    r"|,? \b(?:when|as(?! if| though)|but|until|then|and)\b ",
    re.I,
)


def sound_in(text: str) -> str | None:
    """One of `SOUNDS`, if the text says that it is heard and gives no visible body as its maker."""
    return next(filter(None, map(_sound_of, _CLAUSES.split(" ".join(text.split())))), None)


def read_hearing(clause: Clause, plan: StepBuilder) -> bool:
    """Reads "hears the phone". Says whether it matched."""
    if not (re.match(r"(?:\w+ ){0,2}?hear(?:s|d|ing)?\b", clause.said) and (name := sound_in(clause.said))):
        return False
    clause.text, clause.how_much = "", ""
    plan.add("sound", f"hears the {name}", name=name)
    return True


@cache
def _opening_with(pattern: str) -> re.Pattern[str]:
    """Perhaps after a place. There are more of these than `re` keeps compiled."""
    place = r"\W*(?:in|from|on|across|behind|beyond|down|out)\b[^,]*,"
    return re.compile(rf"^(?:{place})?{_LEAD[1:]}(?:{pattern})(?!\w)", re.I)


def _sound_of(words: str) -> str | None:
    if _NOT_HEARD.search(words):
        return None
    is_heard = bool(_HEARING.search(words))
    words = _HEARING.split(words)[-1]

    def has(pattern: str) -> bool:
        return bool(_opening_with(pattern).search(words))

    for name, maker, making in _MAKERS:
        if has(rf"(?:{maker}){_PLACE}{_BEGINS} (?:{making})"):
            return name
    for name, noise in _NOISES.items():
        # With no article, "Knocks on the door" and "Crash into him" are somebody's actions.
        if has(rf"(?:{noise}){_AFTER_A_NOISE}") and not re.match(
            r"\W*(?:\w+ly )?(?:knock|rap|tap)s\b", words, re.I
        ):
            return name
    is_far = is_heard or re.search(rf"\b(?:{_FAR_OFF})\b", words, re.I)
    if is_far and has(rf"door{_BEGINS} (?:open|clos|shut|click)\w*"):
        return "door"
    heard = {**{name: name for name in SOUNDS}, **_HEARD} if is_heard else {}
    return next((name for name, thing in heard.items() if has(rf"(?:{thing}){_AFTER_A_NOISE}")), None)
