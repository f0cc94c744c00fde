"""The finished scenes that ship. Each is kept as its script, and acted out in a few seconds with no model."""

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


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    situation: str
    set: str
    cast: list[dict[str, Any]]
    """Each has a `name`, a `look` and an `about`; perhaps a `persona`, and a `seat`, an `at` or `outside`."""
    moves: list[dict[str, Any]]
    """Each has a `who` and what they `do`; perhaps a `line`, whom it is `to`, and a `mood`."""

    def create(self, path: Path, **options: Any) -> "Production":
        """The scene with no move yet. `options` are those of `Production.create`.

        Its model is `small` unless they name another, so that it never waits for the download of `large`.
        """
        from core.models.personas.catalog import catalog
        from core.models.weights.profiles import find_profile
        from core.production import Production
        from core.scene.record.cast import Casting
        from core.world.set_files import shipped_set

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
            set_name=shipped_set(self.set),
            **options,
        )

    def act_out(self, production: "Production", cancel: Cancel = None) -> "Job[None]":
        """A turn ends where someone moves for the second time in it."""
        plan = yield from production.floor_plan(cancel)
        for each in self.cast:
            name = each["name"]
            plan = (
                plan.seat(name, each["seat"])
                if "seat" in each
                else plan.move(name, *each["at"])
                if "at" in each
                else plan.remove(name)
            )
        yield from production.rearrange(plan, cancel)
        for done, move in enumerate(self.moves):
            yield Progress("restage", f"Acting out {self.title}", done / len(self.moves))
            if production.scene.character(move["who"]).id not in production.scene.waiting:
                _end_turn(production)
            yield from production.block(
                move["who"], move.get("line", ""), move["do"], move.get("to"), move.get("mood", {}), cancel
            )
            production.accept(force=True)
        _end_turn(production)


def _end_turn(production: "Production") -> None:
    for who in production.scene.waiting:
        production.listen(who)
    production.commit()


@cache
def examples() -> Mapping[str, Example]:
    files = sorted((Path(__file__).parent / "scene" / "examples").glob("*.toml"))
    return {
        file.stem: Example(file.stem, **tomllib.loads(file.read_text(encoding="utf-8"))) for file in files
    }


def find_example(name: str) -> Example:
    if (spelled := "_".join(name.lower().replace("-", " ").split())) not in examples():
        raise BadInput(unknown("example", name, examples()))
    return examples()[spelled]
