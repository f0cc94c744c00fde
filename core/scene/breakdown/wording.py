"""Puts a direction into single words in small letters, with its set phrases in forms that we can read."""

import re

from core.scene.breakdown.mentions import PREPOSITIONS
from core.scene.record.traits import person_noun

_TOKEN = re.compile(r"@\d+(?:'s)?|\w+(?:['-]\w+)*|--|[,;:—–…]|\.\.\.")
CAMERA = re.compile(
    r"^(?:(?:and |then |now )?we (?:can |now |finally )?"
    r"(?:see|find|watch|discover|follow|meet|notice|stay on|stay with|track with|open on)(?: that)?"
    r"|(?:the )?camera \w+(?: on| to)?|(?:extreme )?(?:close(?:[- ]up)?|angle|tight|wide|hold|back|open|pan"
    r"|zoom(?: in)?|push in|cut|tighter|closer)"
    r" (?:on|of|to)|reveal(?:ing)?|insert|meanwhile)\b:? "
)
_SLIPS = r"^((?:the|an?|his|her) (?:\w+ )?\w+) (?:slips|falls|drops|slides) (?:out of|from) "
_BODY = "hands?|head|feet|chin|eyes|arms?|legs|face|knees|shoulders|lips?|mouth"
_TURNS = r"(?:snap|whip|turn|swivel|swing)"
_TOWARDS = r"(?: a?round)? (?:to|towards?)\b(?! (?:one|the) side)"
_HAND_IN = r"\b((?:hands?|fingers) (?:on|over|in|around|round|through) )"
_DEEDS = "shake|wipe|stir|kick|tap|pat|squeeze|rub|tug|poke|prod|sniff|twist|polish|rinse|nudge|spin|push"
_REWRITES = (
    (r"\b(s?he|it|there|who)'s\b", r"\1 is"),
    (r"\bthey're\b", "they are"),
    (
        r"(@\d+)'s (?=(?:not|stood|sat|been|still|already|gone|\w+ing (?:an?|the|his|her|at|on|in))\b)",
        r"\1 is ",
    ),
    (r"\bis been\b", "has been"),
    (
        r"\b(?:goes|comes) and (?=\w+s\b)|\b(?:sort|kind) of |\bone at a time|at arm's length",
        "",
    ),
    (r"\b(?:sandwich|lunch) ?(?:box|tin)", "lunchbox"),
    ("hands and knees", "knees"),
    ("both children", "the children"),
    (r"\b(?:all (?:three|four|five)(?: of them)?|all of them|they all)\b", "everyone"),
    (r"^each(?: of them)?(?= \w+s\b)", "they"),
    (r"\b(?!side)(\w+) by \1\b", ""),
    (r"\b(takes|picks|lifts|pulls|drops|puts|pours|slips|hands \S+) something\b(?! in)", r"\1 an object"),
    (r"\ball the way\b", ""),
    (" - ", " -- "),
    ("side by side|arm in arm", "together"),
    (r"(?<=\w),? on (?:his|her) way out\W*$", ", leaves"),
    (r"\beach of them\b(?! \w+s\b)", "them"),
    (r"\bupside[- ]down\b|(?<=it |em )inside out\b", "over"),
    (r"\bhas to (\w+)", r"\1s"),
    (
        r"\b(?:(?:a few|a|\w+) (?:feet|inches|met(?:er|re)s?|yards) (?:away|off)|at last|at once|in turn)\b",
        "",
    ),
    (r"^so do(?:es)? (.+?)\W*$", r"\1 does the same"),
    (r"\b(?:go|stand|sit|hold|keep|stay|lie)(e?s)? (?:very |dead |stock[- ]|\w+ly )?still\b", r"freezes"),
    (rf"\b({_BODY}) (?:has begun|has started|begins?|starts?) to (\w+)", r"\1 \2"),
    (
        rf"(?<=\w) with (?=(?:his|her|their|one|a|both) (?:{_BODY}) (?:over|on|in|behind|up|shut|\w+ed)\b)",
        ", ",
    ),
    (rf"\b(?:both|their|all) heads {_TURNS}{_TOWARDS}", "they look at"),
    (rf"(\bhis|\bher|@\d+'s) head {_TURNS}s?{_TOWARDS}", r"\1 eyes go to"),
    (rf"\b{_TURNS}(s?) (?:his|her|their) heads?{_TOWARDS}", r"look\1 at"),
    # "Her thumb down the teeth" is of a key or a comb. One's own would be "her teeth".
    (
        r"\b((?:finger|thumb)(?:nail|tip)?s? (?:down|along|over|across|round|around)) the"
        r" (?:teeth|face|neck|lip|mouth|back|spine|legs?|arms?)\b(?! of)",
        r"\1 it",
    ),
    (r"^(?:with )?(?:his|her) back to\b", "turns away from"),
    (r",? (?:with )?(?:his|her) back (?:turned )?to (?=him|her|them|@)", ", turns away from "),
    (r"\b(?:is|are) (?=(?:still )?trying\b)", ""),
    (r"\b(takes|writes|notes|lets) (?:that|this)(?= in| down)", r"\1 something"),
    (r"\b(turn\w* (?:\S+ ){1,3}?)face[- ](?:down|up)\b", r"\1over"),
    (
        r"\b(?:take|snap)(s?) a (?:picture|photo|photograph|selfie)\b(?! from| out| off| down)",
        r"hold\1 up the phone",
    ),
    (r"\b(next to|beside|opposite) his(?= *(?:$|[,.;]|and\b))", r"\1 him"),
    (r"\b(next to|beside|opposite) hers\b", r"\1 her"),
    (_HAND_IN + r"his(?= *(?:$|[,.;]|and\b))", r"\1his hand"),
    (_HAND_IN + r"hers\b", r"\1her hand"),
    (_SLIPS + r"(@\d+)'s (?:hand|finger|grip)s?", r"\2 drops \1"),
    (_SLIPS + r"his (?:hand|finger|grip)s?", r"he drops \1"),
    (_SLIPS + r"her (?:hand|finger|grip)s?", r"she drops \1"),
    (r"\b(?:take|get|catche?|grab|lay|keep)(s?) (?:a |firm )*hold of\b", r"grip\1"),
    (r"\bcatch(?:e(s))? sight of\b", r"spot\1"),
    (r"\bmake(s?) (?:his|her|their) way\b", r"walk\1"),
    (r"\bmake(s?) (?:a beeline |straight )?for\b", r"walk\1 to"),
    (rf"\bgives? ((?:\S+ ){{1,4}}?)(?:an?|one|another) (?:\w+ ){{0,2}}?({_DEEDS})\b", r"\2s \1"),
    (r"\b((?:look|glanc)\w*) from ((?:\S+ ){0,2}?\S+) to ", r"\1 at \2, \1 at "),
    (r"\bfrom (\w+) to \1\b", r"to the \1"),
    (r"\b(from|out from) (?:behind|under|beneath|inside|among|between|around) ", r"from "),
)
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_CALLED = re.compile(
    r"(?:\b(?:his|her|their|the|an?)|@\d+'s) (?:(?!the |h(?:is|er) )[^@ ,]+ ){0,3}?([^@ ,]+) (?:, )?(?=@)"
)
"""As in "her mother, Lorraine"."""


def plain_words(text: str) -> list[str]:
    plain = text.lower().replace("’", "'")
    for pattern, replacement in _COMPILED:
        plain = pattern.sub(replacement, plain)
    plain = _CALLED.sub(lambda found: "" if _is_a_role(found) else found[0], " ".join(_TOKEN.findall(plain)))
    return CAMERA.sub("", plain).split()


def _is_a_role(found: re.Match[str]) -> bool:
    return bool(person_noun(found[1])) and not PREPOSITIONS & {*found[0].split()}
