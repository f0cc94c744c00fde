"""Which language model a scene uses. The profiles themselves are in `profiles.toml`."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path

from core.base.errors import BadInput, unknown

_HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


@dataclass(frozen=True)
class Profile:
    name: str
    speaker: str
    """The model that writes lines and reads moods: a hub name, or a folder's absolute path."""
    about: str = ""
    other_animator: str | None = None
    """The model that writes the programs, if that is not the speaker."""
    writes_programs: bool = False
    """Its animator was tuned on the whole text form. Otherwise it writes sketches, with an adapter."""

    @property
    def animator(self) -> str:
        return self.other_animator or self.speaker


@dataclass(frozen=True)
class Shape:
    """How many layers a model has, how many neurons each one's MLP has, and how wide its output is."""

    layers: int
    neurons: int
    width: int


_TABLE = tomllib.loads(resources.files(__package__).joinpath("profiles.toml").read_text(encoding="utf-8"))
PROFILES: Mapping[str, Profile] = {
    name: Profile(name, row["speaker"], row["about"], row.get("animator"), row.get("writes_programs", False))
    for name, row in _TABLE.items()
}
SHAPES: Mapping[str, Shape] = {
    row["speaker"]: Shape(row["layers"], row["neurons"], row["width"]) for row in _TABLE.values()
}
FIRST_PERSON = frozenset(row["speaker"] for row in _TABLE.values() if row.get("first_person"))
"""The speakers that continue a first-person record, with no chat template."""
WITH_MINDS = frozenset(row["speaker"] for row in _TABLE.values() if row.get("minds"))
"""The speakers that write one draft, from a context of each character's own."""
MEDIANS: Mapping[str, Mapping[int, float]] = {
    row["speaker"]: {int(layer): median for layer, median in row.get("medians", {}).items()}
    for row in _TABLE.values()
}
"""By speaker and layer: the length of dose 1, where it is given and not measured."""
DEFAULT_BITS = 8
BITS: Mapping[str, int] = {row["speaker"]: row.get("bits", DEFAULT_BITS) for row in _TABLE.values()}
"""By speaker: the size of a weight in the engine."""
SMALL, LARGE = PROFILES["small"], PROFILES["large"]
"""The two that can be the default. `core.models.default_model` chooses between them."""
VARIABLE = "DIRECTOR_PROFILE"
"""In the environment, it names the default."""


def find_profile(name: str | None = None, model: str | None = None) -> Profile:
    """The named profile (or `small`), with `model`, a hub name or a folder, as its speaker if given.

    Touches no network, so a model that can't be had is found out only by `Models.load`.
    """
    profile = PROFILES.get((name or SMALL.name).strip().lower())
    if profile is None:
        raise BadInput(unknown("profile", name or "", PROFILES))
    return profile if model is None else profile_of(profile.name, _model_id(model))


def named_profile(name: str | None, model: str | None) -> Profile | None:
    """The one that the person named, in the command or else in the environment."""
    if name or model is not None:
        return find_profile(name, model)
    if not (name := os.environ.get(VARIABLE, "").strip()):
        return None
    try:
        return find_profile(name)
    except BadInput as error:
        raise BadInput(f"{VARIABLE} names an {error}") from error


def profile_of(name: str, speaker: str) -> Profile:
    """A speaker that one of the profiles names comes with that profile's animator."""
    known = next((each for each in PROFILES.values() if each.speaker == speaker), None)
    return replace(known, name=name) if known else Profile(name, speaker)


def _model_id(model: str) -> str:
    """One spelling for each model, which means the same from any working folder."""
    model = model.strip()
    for known in SHAPES:
        if known.lower() == model.lower():
            return known
    if not model or not model.isprintable() or len(model) > 1000:
        raise BadInput(f"{model[:60]!r} is neither a model's hub name nor a folder.")
    folder = Path(model).expanduser()
    if _HUB_NAME.fullmatch(model) and not folder.is_dir():
        return model
    return str(folder.absolute())
