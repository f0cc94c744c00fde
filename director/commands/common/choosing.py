"""Settles at the command line which model is used: asks where that is needed, and says which it is."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import typer

from core.base.errors import BadInput, Missing
from core.models import default_model
from core.models.personas.catalog import read_catalog
from core.models.weights.profiles import LARGE, PROFILES, SMALL, Profile
from core.production import Production
from director.commands.common.terminal import can_ask, tell
from director.text.sanitize import harmless


def settle_model(profile: str | None, model: str | None, personas: Iterable[str] = ()) -> Profile:
    """For a command that is going to need the model, or that makes a scene which will."""
    choice = default_model.choose_model(profile, model, personas, can_ask=can_ask())
    if choice.offers_large:
        tell(default_model.OFFER)
        tell(f"small is a {default_model.SMALL_DOWNLOAD_GB:g} GB download. Your answer is remembered.")
        wants_large = _confirm("Use large? If not, small is used", True)
        return default_model.answered(LARGE if wants_large else SMALL).profile
    return announced(choice)


def announced(choice: default_model.Choice) -> Profile:
    if choice.notice:
        tell(choice.notice)
    return choice.profile


def profile_of_catalog(file: Path | None) -> str | None:
    """The profile whose personas the file holds. A new or empty file suits any, and so names none."""
    if file is None:
        return None
    suited = []
    for each in PROFILES.values():
        with suppress(BadInput):
            read_catalog(file, each.speaker)
            suited.append(each.name)
    return suited[0] if len(suited) == 1 else None


def ask_before_download(production: Production, is_named: bool) -> None:
    """Of an open scene's model. With no terminal, only a model of ours is downloaded."""
    speaker = production.profile.speaker
    if production.needs_consent and sys.stdin.isatty():
        if _confirm(f"This scene was made with {speaker!r}. Download that model?", False):
            production.allow_download()
    elif default_model.awaits_download(production.profile):
        announced(default_model.Choice(production.profile))
        if can_ask() and not is_named and default_model.should_ask_before_download(production.profile):
            if not _confirm("This scene uses it. Download it?", True):
                raise Missing(f"{speaker} was not downloaded. To go on with small, add --profile small.")
            default_model.answered(LARGE)


def _confirm(question: str, default: bool) -> bool:
    return typer.confirm(harmless(question), default, err=True)
