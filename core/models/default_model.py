"""Decides which model to use where a command names none. Nothing here loads a model or uses the network."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from core.base.errors import BadInput
from core.base.files import data_dir, replacing
from core.base.resources import free_disk_gb, total_memory_gb
from core.models.personas.catalog import own_file, read_catalog, shipped
from core.models.personas.lookup import real_name
from core.models.personas.push import parse_neuron
from core.models.weights.hub import cache_folder, is_downloaded
from core.models.weights.profiles import (
    LARGE,
    PROFILES,
    SMALL,
    VARIABLE,
    Profile,
    find_profile,
    named_profile,
)

DOWNLOAD_GB, CONVERTED_GB, SMALL_DOWNLOAD_GB = 6.2, 2.0, 0.7
WORKING_GB = 5.0
"""The memory that all processes need together, with `large`."""
LEAST_MEMORY_GB = 7.5
"""A machine that is sold with 8 GB reports a little less. Free memory would give another default each day."""
COST = (
    f"It is a {DOWNLOAD_GB:g} GB download, takes {CONVERTED_GB:g} GB more of disk once converted, "
    f"and runs in about {WORKING_GB:g} GB of memory."
)
OFFER = f"This machine can run the model large, which keeps to the scene better than small does. {COST}"


@dataclass(frozen=True)
class Choice:
    profile: Profile
    why: str = ""
    """Empty if the person named it."""
    offers_large: bool = False
    """Whether to ask about `large`, and pass the answer to `answered`. Until then the profile is `small`."""

    @property
    def notice(self) -> str:
        """What to tell a person who did not name the model, or who is in for the long download."""
        name, speaker = self.profile.name, self.profile.speaker
        using = f"Using the model {name} ({speaker}): {self.why}" if self.why else ""
        size = f"{speaker} is not on this machine yet. {COST}" if awaits_download(self.profile) else ""
        return f"{using} {size}".strip()


def choose_model(
    profile: str | None = None,
    model: str | None = None,
    personas: Iterable[str] = (),
    *,
    can_ask: bool = False,
) -> Choice:
    """The model for a new scene, or for work on the personas that new scenes use.

    `personas` are those that the command names. `can_ask` says that a person is at a terminal.
    """
    if named := named_profile(profile, model):
        return Choice(named)
    personas = list(personas)
    for name in personas:
        if neuron := parse_neuron(real_name(name).strip()):
            raise needs_profile(f"The neuron {neuron}")
    return _by_personas(personas) or _by_machine(can_ask)


def choose_for_animating(profile: str | None, model: str | None, personas: Iterable[str]) -> Choice:
    """A sentence outside any scene needs the animator, whose weights are `small`'s, and no better speaker."""
    if profile or model is not None:
        return Choice(find_profile(profile, model))
    personas = list(personas)
    why = "it animates unless --profile names another." if personas else ""
    return _by_personas(personas) or Choice(SMALL, why)


def needs_profile(what: str) -> BadInput:
    return BadInput(
        f"{what} means something else in each model, and none is named. Add --profile small or "
        f"--profile large, or set {VARIABLE}. Before there was large, the default was small."
    )


def answered(profile: Profile) -> Choice:
    """Keep the answer to the offer, so that it is not made again. If it can't be kept, it holds this once."""
    with suppress(OSError):
        (file := data_dir("model-answer")).parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_text(profile.name, encoding="utf-8")
    return Choice(profile)


def awaits_download(profile: Profile) -> bool:
    """Whether this is `large`, and its long download is still to come."""
    return profile.speaker == LARGE.speaker and not is_downloaded(LARGE.speaker)


def should_ask_before_download(profile: Profile) -> bool:
    """Of a scene's own model. Opening a file is no reason to fetch gigabytes unasked."""
    return awaits_download(profile) and _answer() != LARGE.name


def _answer() -> str:
    try:
        return data_dir("model-answer").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return ""


def _by_machine(can_ask: bool) -> Choice:
    if (memory := total_memory_gb()) < LEAST_MEMORY_GB:
        return Choice(SMALL, f"this machine has {memory:.1f} GB of memory, and large wants 8.")
    if is_downloaded(LARGE.speaker):
        return Choice(LARGE, "it is on disk, and this machine has the memory for it.")
    get_it = f"--profile large gets it ({DOWNLOAD_GB:g} GB)."
    if (answer := _answer()) == SMALL.name:
        return Choice(SMALL, f"you chose it over downloading large. {get_it}")
    if (free := free_disk_gb(cache_folder())) < (needed := DOWNLOAD_GB + CONVERTED_GB):
        return Choice(SMALL, f"large needs {needed:.1f} GB of disk, and {free:.1f} GB is free.")
    if can_ask and answer == LARGE.name:
        return Choice(LARGE, "you chose it.")
    return Choice(SMALL, f"large is not downloaded. {get_it}", offers_large=can_ask)


def _by_personas(personas: Iterable[str]) -> Choice | None:
    """None if they leave both `small` and `large` open. A name that no model has is refused later."""
    names = (" ".join(real_name(each).lower().split()) for each in personas)
    holders = {name: found for name in names if (found := _holders(name))}
    fitting = [each for each in PROFILES.values() if all(each in found for found in holders.values())]
    if SMALL in fitting and LARGE in fitting:
        return None
    if len(fitting) != 1:
        whose = "; ".join(
            f"{name} to {' and '.join(each.name for each in found)}" for name, found in holders.items()
        )
        raise BadInput(f"These personas belong to different models: {whose}. Name one model with --profile.")
    deciding = min(holders, key=lambda name: len(holders[name]))
    return Choice(fitting[0], f"the persona {deciding} belongs to it.")


def _holders(name: str) -> list[Profile]:
    """A persona of the user's own comes before a shipped one, and `small` and `large` before the others."""
    usual = [SMALL, LARGE]
    others = [each for each in PROFILES.values() if each not in usual]
    catalogs: tuple[Callable[[str], Iterable[str]], ...] = (
        lambda model: read_catalog(own_file(model), model),
        shipped,
    )
    for profiles in (usual, others):
        for names_of in catalogs:
            if found := [each for each in profiles if name in names_of(each.speaker)]:
                return found
    return []
