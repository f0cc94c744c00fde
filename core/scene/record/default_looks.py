"""Choosing looks for those whose director named none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.body.look import Look
from core.body.lookbook import DEFAULT_LOOK, find_look, has_look, look_name, looks
from core.scene.record.traits import (
    YEARS,
    Traits,
    by_description,
    by_first_name,
    by_name,
    by_situation,
    unnamed_parts,
)

ADULT_YEARS = range(18, 60)
STANDING_LOOKS = (DEFAULT_LOOK, "maya")
"""They go with people's names, so what is said of a Sam or a Maya comes before them."""
EVERYDAY_COSTUMES = ("boy", "schoolgirl", "old_man_in_cap")
"""Costumes that are given unasked to someone who is said to be of their age."""


@dataclass(frozen=True)
class Part:
    """Someone to be cast."""

    name: str
    look: Look | None
    """The one that was asked for."""
    about: str
    told: Traits
    """What a script says of them."""


def look_asked(name: str, look: str | Path | Look | None) -> Look | None:
    """The look that is named, or that has the character's name and is no standing one."""
    return (
        find_look(look or name)
        if look or (has_look(name) and look_name(name) not in STANDING_LOOKS)
        else None
    )


def choose_looks(parts: Sequence[Part], situation: str, worn: Sequence[Look]) -> list[Look]:
    """A look for each part. `worn` are those of the people who are in the scene already."""
    traits = _read(parts, situation, is_whole_cast=not worn)
    chosen = [each.look or _namesake(each.name, its) for each, its in zip(parts, traits, strict=True)]
    taken = [*worn, *filter(None, chosen)]
    # Those of whom more is known choose first.
    for at in sorted(range(len(parts)), key=lambda at: (not traits[at].years, not traits[at].sex)):
        if chosen[at] is None:
            chosen[at] = look = _look_unlike(taken, traits[at])
            taken.append(look)
    return list(filter(None, chosen))


def _read(parts: Sequence[Part], situation: str, is_whole_cast: bool) -> list[Traits]:
    """What is said of someone by name comes first. A part in the situation goes to a name that fits."""
    names = [each.name for each in parts]
    beside = [by_situation(situation, name, names) for name in names]
    known = [
        Traits(_sex(each.look), range(each.look.age_years, each.look.age_years + 1))
        if each.look
        else by_name(each.name).over(each.told).over(by_description(each.about)).over(its or Traits())
        for each, its in zip(parts, beside, strict=True)
    ]
    guessed = [its.over(by_first_name(name)) for its, name in zip(known, names, strict=True)]
    free = [at for at, its in enumerate(beside) if its is None] if is_whole_cast else []
    roles = unnamed_parts(situation, names)[: len(free)]
    if len(roles) < len(free):
        # Beside a cast that the situation leaves untold, "a child is crying" is scenery.
        roles = [each for each in roles if each.years != YEARS["child"]]
    if len(roles) == len(parts) > 1 and len({each.sex for each in roles}) == 1 and roles[0].sex:
        # "Two sisters" leaves no doubt, whatever they are called.
        guessed = [its.over(Traits(roles[0].sex)) for its in known]
    for at in sorted(free, key=lambda at: (not guessed[at].years, not guessed[at].sex)):
        fitting = [each for each in roles if len({each.sex, guessed[at].sex} - {None}) < 2]
        if fitting:
            roles.remove(role := min(fitting, key=lambda each: _misfit(each, guessed[at])))
            guessed[at] = guessed[at].over(role)
    return guessed


def _misfit(role: Traits, own: Traits) -> tuple[int, bool]:
    years_apart = abs((role.years or ADULT_YEARS)[0] - own.years[0]) if own.years else 0
    return years_apart, bool(own.sex) and role.sex != own.sex


def _sex(look: Look) -> str | None:
    """A small child's look may be either."""
    gender = look.proportions.gender
    return "she" if gender > 0.5 else "he" if gender < 0.5 else None


def _namesake(name: str, traits: Traits) -> Look | None:
    """The standing look of this name, if nothing that is known speaks against it."""
    if look_name(name) not in STANDING_LOOKS:
        return None
    look = find_look(name)
    return (
        look if traits.sex in (None, _sex(look)) and look.age_years in (traits.years or ADULT_YEARS) else None
    )


def _look_unlike(worn: Sequence[Look], traits: Traits) -> Look:
    """A look of the right sex that few or none have, as near as can be in age."""
    years = traits.years or ADULT_YEARS
    is_child = years[0] < YEARS["teenager"][0]

    def rank(look: Look) -> tuple[int, ...]:
        return (
            bool(traits.sex) and _sex(look) != traits.sex and not (is_child and _sex(look) is None),
            sum(each.name == look.name for each in worn),
            look.age_years not in years,
            (look.age_years < ADULT_YEARS[0]) != (years[0] < ADULT_YEARS[0]) and not traits.years,
            abs(look.age_years - years[0]) if traits.years and look.age_years not in years else 0,
            _sex(look) != traits.sex if traits.sex else look.costume,
            sum(_sex(each) == _sex(look) for each in worn),
            look.costume,
            STANDING_LOOKS.index(look.name) if look.name in STANDING_LOOKS else len(STANDING_LOOKS),
        )

    def is_on_offer(look: Look) -> bool:
        if look.name in EVERYDAY_COSTUMES or look.age_years in YEARS["toddler"]:
            return bool(traits.years) and look.age_years in years
        return not look.costume

    return min(filter(is_on_offer, looks().values()), key=rank)
