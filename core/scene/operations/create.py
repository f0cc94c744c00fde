"""Making a new scene file, and choosing the model that a scene is directed with."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import BadInput
from core.base.stored import to_stored
from core.models.default_model import choose_model, needs_profile
from core.models.personas.catalog import catalog
from core.models.personas.lookup import real_name
from core.models.personas.persona import Persona
from core.models.weights.profiles import Profile, find_profile, named_profile, profile_of
from core.scene.breakdown.screenplay import Screenplay
from core.scene.breakdown.staged import require_few_enough
from core.scene.operations.script_cast import begin_script, cast_as_written, lines_of
from core.scene.record.cast import Casting, Character, cast_people, personas_named, with_script_cast
from core.scene.record.database import SceneFile
from core.scene.record.history import FIRST_BRANCH, Record, looks_of
from core.scene.record.limits import MAX_SEED, MAX_SITUATION, limited
from core.scene.record.node import Head, Node
from core.scene.record.personas import keep_personas
from core.scene.record.scene import Settings
from core.scene.record.store import Store
from core.scene.script import Script
from core.world.set_files import set_to_stored
from core.world.things import Set, key
from core.world.time_of_day import at_time

RANDOM_SEEDS = 1_000_000
"""A seed that nobody chose is short enough to type again."""


def profile_for_new(
    name: str | None, model: str | None, castings: Sequence[Casting], personas: Sequence[Persona]
) -> Profile:
    """The one named, or else the default, which is logged. `personas` are in no model's catalog."""
    if named := named_profile(name, model):
        return named
    carried = personas_named(castings)
    for each in personas:
        if each.name in (real_name(spelled).strip().lower() for spelled in carried):
            raise needs_profile(f"The persona {each.name}, which is in no catalog,")
    choice = choose_model(personas=carried)
    logging.getLogger("director").warning(choice.notice)
    return choice.profile


def create_scene(
    path: Path,
    situation: str,
    castings: Sequence[Casting],
    profile: Profile,
    seed: int | None,
    stage: Set | None,
    time: str | None,
    script: Script | None,
    word_filter: bool,
    personas: Sequence[Persona],
) -> None:
    """With no `stage`, a script's headings choose the sets."""
    opening, model = at_time(stage or Set(), time), profile.speaker
    screenplay = Screenplay(script, stage, time and key(time)) if script else None
    if screenplay and script:
        require_few_enough(screenplay.breakdown)
        castings = with_script_cast(castings, [each.name for each in screenplay.breakdown.people])
        situation = situation.strip() or (script.setting or script.title or "A conversation.")[:MAX_SITUATION]
    situation = limited(situation, "A situation", MAX_SITUATION)
    if not castings:
        raise BadInput("A scene needs at least one character.")
    if seed is not None and abs(seed) > MAX_SEED:
        raise BadInput(f"A seed is at most {MAX_SEED}.")
    seed = secrets.randbelow(RANDOM_SEEDS) if seed is None else seed
    if any(each.persona or each.second for each in castings):
        personas = (*personas, *catalog(model))
    if screenplay:
        cast = cast_as_written(screenplay, castings, model, situation, personas=personas)
    else:
        cast = list(cast_people(castings, model, personas=personas, situation=situation))
    with SceneFile.creating(path) as file:
        store = Store(file)
        for character in cast:
            store.put_character(character)
        keep_personas(store, model, (each.steering for each in cast), personas)
        if screenplay:
            is_unread, screenplay = bool(screenplay.breakdown.questions), _as_cast(screenplay, castings, cast)
            first = begin_script(store, screenplay, lines_of(screenplay), looks_of(cast), is_unread)
        else:
            store.put_meshes(opening)
            first = store.add_node(
                Node("opening", looks=looks_of(cast), floor={"set": set_to_stored(opening)}), None
            )
        settings = Settings(
            situation, profile.name, model, seed, first.floor["set"]["name"], word_filter=word_filter
        )
        store.put_settings(**to_stored(settings), branch=FIRST_BRANCH)
        store.put_head(Head(FIRST_BRANCH, first.id))
        _require_readable(store)


def _as_cast(screenplay: Screenplay, castings: Sequence[Casting], cast: Sequence[Character]) -> Screenplay:
    """The script's own people come first in both."""
    named = [each.name for each in screenplay.breakdown.people]
    names = [*named, *(each.name for each in cast[len(named) :])]
    return replace(
        screenplay,
        ids={name: each.id for name, each in zip(names, cast, strict=True)},
        extras=tuple(names[len(named) :]),
        as_cast=tuple(name for name, each in zip(names, castings, strict=True) if each.look),
    )


def _require_readable(store: Store) -> None:
    """Read a new scene back as opening it would, before it is written, so that none is born damaged."""
    try:
        record = Record(store)
        store.floor(record.at)
        store.personas(record.scene.settings.model)
        for number in range(store.script_left(0)):
            store.script(number)
    except BadInput as error:
        cause = str(error.__cause__ or error)[:300]
        raise BadInput(f"No scene was made, since it could not be opened again: {cause}") from error


def choose_profile(record: Record, name: str | None, model: str | None) -> Profile:
    """The scene's own, unless another is named.

    Until its first take a scene adopts the other for good. After that the other serves for this sitting only,
    and only if nobody has a persona: a neuron means something else in another model.
    """
    scene = record.scene
    own = profile_of(scene.settings.profile, scene.settings.model)
    if name is None and model is None:
        return own
    asked = find_profile(name or own.name, model)
    if asked.speaker == own.speaker:
        return asked
    fresh = not record.store.takes(last=1)
    for each in scene.company:
        if each.persona and not fresh:
            raise BadInput(
                f"{scene.path} was made with {own.speaker}, and {each.name}'s persona {each.persona} "
                "belongs to that model. Leave out --profile and --model, or take the persona off first."
            )
        each.steering.checked(asked.speaker)
    return asked


def adopt_profile(record: Record, profile: Profile) -> None:
    """Once the model has loaded, so that a mistyped name is never kept."""
    if profile.speaker != record.scene.settings.model and not record.store.takes(last=1):
        with record.change():
            record.store.put_settings(profile=profile.name, model=profile.speaker)
            steerings = (each.steering for each in record.scene.company)
            keep_personas(record.store, profile.speaker, steerings, catalog(profile.speaker))


def require_own_model(record: Record, profile: Profile) -> None:
    """A persona is kept in the scene, so it can't come from a model that is only borrowed."""
    if profile.speaker != (own := record.scene.settings.model) and record.store.takes(last=1):
        raise BadInput(f"This scene's personas belong to {own}. Open it with that model to choose one.")
