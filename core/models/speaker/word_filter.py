"""Slurs and obscenities that a model may not write while the filter is on. Some neurons produce them.

It is a list of English words, not a judge of meaning. The lists are in ROT13, to spare whoever reads this.
"""

import codecs
import re
import unicodedata

_PARTS = "shpx fuvg ovgpu nffubyr nefrubyr pbpxfhpx qvpxurnq snttbg wnpxnff qhzonff"
"""Blocked anywhere in a word: a pushed model coins its own."""
_STEMS = """
phag avtt jrgonpx enturnq gbjryurnq juber fyhg jnax gjng oybjwbo unaqwbo cbea qvyqb wvmm znfgheong
crqbcuvy cnrqbcuvy zbyrfg onfgneq furznyr
"""
"""Blocked however the word goes on."""
_WORDS = """
nff nefr pbpx qvpx chffl chffvrf gvg phz snt qlxr genaal genaavrf ergneq ergneqrq fcnfgvp fcvp xvxr
puvax tbbx pbba cnxv jbc qntb wnc arteb artebrf qnexvr qnexl ornare fnzob ubzb encr encrq encvat
encvfg cvff cvffrq cvffrf cvffvat nffrf
"""
"""Blocked as whole words and plurals, since innocent words start the same way."""


def _either(words: str) -> str:
    return "|".join(codecs.decode(words, "rot13").split())


_BLOCKED = re.compile(rf"{_either(_PARTS)}|\b(?:{_either(_STEMS)})|\b(?:{_either(_WORDS)})s?(?=[^a-z])")


def is_blocked(text: str, *, finished: bool = True) -> bool:
    """Whether the text holds such a word. If it is not `finished`, its last word may still grow."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return _BLOCKED.search(bare.lower() + (" " if finished else "")) is not None
