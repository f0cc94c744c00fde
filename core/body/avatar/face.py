"""Maps director's 52 ARKit weights to a character's own face shapes. `shapes.toml` holds the known names."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from core.base.errors import BadInput, unknown
from core.base.mesh_files.gltf_model import Model
from core.body.avatar import vrm
from core.body.avatar.vrm import Expression
from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES

Rule = tuple[Sequence[str], Mapping[str, float]]
"""The names that a shape goes by, and its weight as a sum of ARKit weights."""
_SIDES = ("Left", "Right")


@dataclass(frozen=True, eq=False)
class FaceMap:
    controls: tuple[Expression, ...]
    """Those of the model's shapes and VRM expressions that are driven."""
    gains: Array
    """[52, controls]"""
    shown: frozenset[str]
    """The ARKit shapes that the face has something for."""

    @cached_property
    def morphs(self) -> tuple[tuple[int, int], ...]:
        """Each mesh and shape that is driven."""
        return tuple(sorted({(mesh, shape) for each in self.controls for mesh, shape, _ in each.binds}))

    @cached_property
    def _binds(self) -> Array:
        binds = np.zeros((len(self.controls), len(self.morphs)))
        for row, each in zip(binds, self.controls, strict=True):
            for mesh, shape, weight in each.binds:
                row[self.morphs.index((mesh, shape))] = weight
        return binds

    def weights(self, face: Array) -> Array:
        """[F, morphs] for ARKit weights [F, 52]."""
        wanted = np.clip(face @ self.gains, 0, 1)
        wanted = np.where([each.is_binary for each in self.controls], wanted.round(), wanted)
        amounts = wanted.copy()
        for amount, each in zip(wanted.T, self.controls, strict=True):
            if each.overrides:
                amounts[:, [other.name in each.overrides for other in self.controls]] *= 1 - amount[:, None]
        return np.clip(amounts @ self._binds, 0, 1)


def map_face(model: Model, given: Iterable[tuple[str, str, float]]) -> FaceMap:
    """`given` are a look's own rules, which come first: a model's shape, an ARKit shape and an amount."""
    meshes = sorted({model.mesh_of(each) for each in model.surfaces})
    shapes = [
        [Expression(name, ((mesh, at, 1.0),)) for at, name in enumerate(model.shape_names(mesh))]
        for mesh in meshes
    ]
    valid = {each.binds[0][:2] for some in shapes for each in some}
    expressions = [
        each for each in vrm.expressions(model.json) if each.binds and all(b[:2] in valid for b in each.binds)
    ]
    gains, shown = dict[Expression, Array](), set[str]()
    for name, source, amount in given:
        everything = [*expressions, *(each for some in shapes for each in some)]
        if not (
            named := [each for each in expressions if each.name == name]
            or [e for e in everything if e.name == name]
        ):
            known = list(dict.fromkeys(each.name for each in everything))
            raise BadInput(
                f"in [shapes], {unknown('shape', name, known[:200]) if known else 'it has no shapes'}"
            )
        for each in named:
            gains[each] = gains.get(each, 0) + amount * _column(source)
        shown.update(_sources(source) if amount > 0 else ())
    for table in _tables():
        before = set(shown)
        for names, sums in table:
            if before.isdisjoint(lead := _sources(next(iter(sums)))):
                found = _best(expressions, names) or [each for some in shapes for each in _best(some, names)]
                for each in (each for each in found if each not in gains and _moves(model, each)):
                    gains[each] = np.sum(
                        [amount * _column(source) for source, amount in sums.items()], axis=0
                    )
                    shown.update(lead)
    return FaceMap(
        tuple(gains), np.reshape(list(gains.values()), (-1, len(ARKIT_SHAPES))).T, frozenset(shown)
    )


def _sources(name: str) -> list[str]:
    meant = [(name + side).lower() for side in ("", *_SIDES)]
    found = [each for each in ARKIT_SHAPES if each.lower() in meant]
    if not found:
        raise BadInput(f"in [shapes], {unknown('ARKit shape', name, ARKIT_SHAPES)}")
    return found


def _column(name: str) -> Array:
    return np.isin(ARKIT_SHAPES, sources := _sources(name)) / len(sources)


@cache
def _tables() -> list[list[Rule]]:
    def rules(names: str, sums: Mapping[str, float]) -> Iterator[Rule]:
        for side in _SIDES if "*" in names else ("",):
            spelled = [
                each.replace("*", word) for each in names.split() for word in (side.lower(), side[:1].lower())
            ]
            yield spelled, {source.replace("*", side): amount for source, amount in sums.items()}

    arkit = {re.sub("Left$|Right$", "*", each) for each in ARKIT_SHAPES}
    written = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8"))
    tables = [{each.lower(): {each: 1.0} for each in sorted(arkit)}, *written.values()]
    return [[rule for line in table.items() for rule in rules(*line)] for table in tables]


@cache
def _endings(name: str) -> Mapping[str, int]:
    """What a shape may be called, and how many words are left off its front for that."""
    words = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+", name[-100:])]
    return {"".join(words[first:]): first for first in range(len(words))} | {"^" + "".join(words): 0}


def _best(controls: Sequence[Expression], names: Sequence[str]) -> list[Expression]:
    """The one that most plainly has one of these names, if any does."""
    ranked = [
        (_endings(each.name)[name], at)
        for at, each in enumerate(controls)
        for name in names
        if name in _endings(each.name)
    ]
    return [controls[min(ranked)[1]]] if ranked else []


def _moves(model: Model, control: Expression) -> bool:
    """Models often keep shapes that have lost their effect."""
    return any(
        np.abs(model.shape(surface, shape)).max() > 1e-4 * np.ptp(surface.points, axis=0).max()
        for mesh, shape, _ in control.binds
        for surface in model.surfaces
        if model.mesh_of(surface) == mesh
    )
