"""Choosing a look for someone whose director named none."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from importlib import resources

from core.body.look import Look
from core.body.lookbook import DEFAULT_LOOK, find_look, has_look, looks

TODDLER_YEARS, CHILD_YEARS, ADULT_YEARS, OLD_YEARS = range(4), range(4, 18), range(18, 60), range(60, 200)
STANDING_LOOKS = (DEFAULT_LOOK, "maya")

# A first name is only a guess, so these words, which say it outright, come before it.
_WOMAN = re.compile(
    r"\b(mrs|ms|miss|lady|woman|girl|mother|mum|mom|aunt|queen|granny|grand(ma|mother))\b", re.I
)
_MAN = re.compile(r"\b(mr|sir|lord|man|boy|father|dad|uncle|king|grand(pa|father|d?ad))\b", re.I)
_OLD = re.compile(r"\b(old|granny|grand(ma|mother|pa|father|d?ad))\b", re.I)
_YOUNG = re.compile(r"\b(boy|girl|kid|child)\b", re.I)
_TINY = re.compile(r"\b(baby|toddler)\b", re.I)
_SHE = re.compile(r"\b(she|herself|her (?:arms?|hands?|head|eyes|feet|hair|face))\b", re.I)
_HE = re.compile(r"\b(he|himself|his (?:arms?|hands?|head|eyes|feet|hair|face))\b", re.I)


def look_asked(name: str, look: str | Look | None) -> Look | None:
    """The look that is named, or that has the character's name."""
    return find_look(look or name) if look or has_look(name) else None


def _by_first_name(name: str) -> int:
    """1 for a name that mostly women have, −1 for one that mostly men have, and 0 for any other."""
    names = tomllib.loads(resources.files(__package__).joinpath("first_names.toml").read_text("utf-8"))
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    women, men = names["women"].split(), names["men"].split()
    guesses = ((word in women) - (word in men) for word in re.findall("[a-z]+", plain))
    return next(filter(None, guesses), 0)


def look_unlike(worn: Sequence[Look], name: str, said: str) -> Look:
    """A look that few or none have, as near as can be to what the name and the words about them say."""
    womanly = len(_WOMAN.findall(name)) - len(_MAN.findall(name))
    womanly = womanly or len(_SHE.findall(said)) - len(_HE.findall(said)) or _by_first_name(name)
    years = OLD_YEARS if _OLD.search(name) else CHILD_YEARS if _YOUNG.search(name) else ADULT_YEARS
    years = TODDLER_YEARS if _TINY.search(name) else years

    def is_woman(look: Look) -> bool:
        return look.proportions.gender > 0.5

    def rank(look: Look) -> tuple[int, ...]:
        return (
            sum(each.name == look.name for each in worn),
            bool(womanly) and is_woman(look) != (womanly > 0),
            look.age_years not in years,
            look.age_years in CHILD_YEARS,
            sum(is_woman(each) == is_woman(look) for each in worn),
            STANDING_LOOKS.index(look.name) if look.name in STANDING_LOOKS else len(STANDING_LOOKS),
        )

    unasked = (each for each in looks().values() if not each.costume)
    return min(
        (each for each in unasked if each.age_years not in TODDLER_YEARS or years == TODDLER_YEARS), key=rank
    )
