"""The scene on which the model is timed, and what those benchmarks share."""

import argparse
import os
import random
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any
from unittest.mock import patch

from core import Casting, DirectorError, Production, finish
from core.base.files import cache_dir, scratch_folder
from core.models.client import Models
from core.models.messages.requests import Cue
from core.models.weights.profiles import LARGE, PROFILES

SITUATION = "A café at closing time. Maya wants to lock up, and Sam has not paid."
KEPT_CACHES = ("engine", "bodies", "anny", "figures", "meshes", "benchmarks")
"""What a later start has at hand, whatever the scene."""


class Overheard(Models):
    def speak(self, cue: Cue, cancel: Any = None) -> Generator:
        self.cue = cue
        return super().speak(cue, cancel)


def parser_for(description: str, persona: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--profile", default=LARGE.name, choices=PROFILES)
    if persona:
        parser.add_argument("--persona", default="upbeat", help="Sam's: PERSONA[@DOSE], or a bare neuron")
    return parser


def count(text: str) -> int:
    """The type of an option that counts something."""
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


@contextmanager
def empty_context_store() -> Iterator[Path]:
    """Yield a scratch folder. Meanwhile the cache is the user's without its contexts, which would hold all
    that an earlier run has read."""
    with scratch_folder() as folder:
        (cache := folder / "cache").mkdir()
        for name in KEPT_CACHES:
            (cache / name).symlink_to(cache_dir(name).absolute())
        with patch.dict(os.environ, DIRECTOR_CACHE=str(cache)):
            try:
                yield folder
            except DirectorError as error:
                raise SystemExit(str(error)) from error


def new_scene(path: Path, options: argparse.Namespace) -> Production:
    """Sam is pushed, and Maya is not."""
    cast = [Casting.parse(f"Sam:{options.persona}"), Casting("Maya")]
    return Production.create(path, SITUATION, cast, profile=options.profile, seed=1, models=Overheard)


def scripted_turn(production: Production) -> None:
    """Add a turn with no model. Each line is two of the personas' example lines, about 14 words in all."""
    files = sorted(resources.files("core.lab.neurons").joinpath("examples").iterdir(), key=str)
    examples = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    draw = random.Random(production.scene.committed)
    for who in production.scene.waiting:
        (other,) = production.scene.names.keys() - {who}
        finish(production.block(who, " ".join(draw.sample(examples, 2)), (), other))
        production.accept(force=True)
    production.commit()
