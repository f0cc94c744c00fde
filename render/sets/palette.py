"""The secondary colours of things in a set, in linear RGB, and helpers that vary colours."""

import zlib

import numpy as np

from core.body.skeleton import Array
from core.world.things import Thing
from render.people.body.modelling import linear

CREAM, BRASS, IRON, SOIL = map(linear, ("#efe6d2", "#c79a4a", "#2b2d33", "#33261d"))
STEEL = linear("#aeb4ba")
OAK, WALNUT, CLAY, TEAL = map(linear, ("#b08552", "#54392a", "#b5643f", "#37544e"))
ACCENTS = np.array(
    [linear(each) for each in ("#a8483a", "#d19a45", "#3f6470", "#e3d7bb", "#5d7a55", "#3a3f58", "#c4775a")]
)
LAMPLIGHT, FLAME = np.array([1.0, 0.68, 0.36]), np.array([1.0, 0.52, 0.18])


def mixed(one: Array, other: Array, share: float | Array) -> Array:
    return one + (other - one) * share


def deeper(colour: Array, share: float = 0.5) -> Array:
    """Darker and richer, as a second coat would be."""
    return share * colour * (colour / max(colour.max(), 1e-3)) ** 0.6


def chance(thing: Thing) -> np.random.Generator:
    """The same for a thing every time, and different for its neighbour."""
    return np.random.default_rng(zlib.crc32(thing.name.encode()))
