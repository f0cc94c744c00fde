"""The finished scenes that ship. Each is a screenplay, acted out in a few seconds with no model."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.base.errors import BadInput, Cancel, unknown
from core.base.progress import Progress

if TYPE_CHECKING:
    from core.production import Production
    from core.scene.record.events import Job

SEED = 1
_FOLDER = Path(__file__).parent / "scene" / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    situation: str
    cast: list[dict[str, Any]]
    """Each has a `name`, a `look`, an `about` and perhaps a `persona`."""
    moods: Mapping[str, Mapping[str, float]]
    """In place of a model's, by the words with which each line begins."""

    def create(self, path: Path, **options: Any) -> "Production":
        """The scene with no move yet. `options` are those of `Production.create`.

        Its model is `small` unless they name another, so that it never waits for the download of `large`.
        """
        from core.models.personas.catalog import catalog
        from core.models.weights.profiles import find_profile
        from core.production import Production
        from core.scene.record.cast import Casting
        from core.scene.script import read_script_file

        profile = find_profile(options.pop("profile", None), options.get("model"))
        known = {each.name: each.name for each in catalog(profile.speaker)}
        cast = [
            Casting(each["name"], each["look"], known.get(each.get("persona", "")), about=each["about"])
            for each in self.cast
        ]
        return Production.create(
            path,
            self.situation,
            cast,
            profile=profile.name,
            seed=SEED,
            script=read_script_file(_FOLDER / f"{self.name}.fountain"),
            **options,
        )

    def act_out(self, production: "Production", cancel: Cancel = None) -> "Job[None]":
        def moods(line: str) -> Mapping[str, float]:
            return next((each for words, each in self.moods.items() if line.startswith(words)), {})

        production.settle_script()
        whole = production.scene.script_left
        while left := production.scene.script_left:
            yield Progress("restage", f"Acting out {self.title}", 1 - left / whole)
            if production.scene.can_commit:
                production.commit()
            yield from production.block_script(moods, cancel)
            production.accept(force=True)
        for who in production.scene.waiting:
            production.listen(who)
        production.commit()


@cache
def examples() -> Mapping[str, Example]:
    files = sorted(_FOLDER.glob("*.toml"))
    return {
        file.stem: Example(file.stem, **tomllib.loads(file.read_text(encoding="utf-8"))) for file in files
    }


def find_example(name: str) -> Example:
    if (spelled := "_".join(name.lower().replace("-", " ").split())) not in examples():
        raise BadInput(unknown("example", name, examples()))
    return examples()[spelled]
