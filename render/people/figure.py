"""From a body to a dressed figure."""

from functools import lru_cache

import numpy as np

from core.body.anatomy import load_anatomy
from core.body.body import Body
from core.body.skeleton import BONES
from render.people.parts import Figure
from render.people.surface import Surface, joined, linear, split


@lru_cache(16)
def dress(body: Body) -> Figure:
    """The body's look as meshes. Not for the front's process: it imports SciPy."""
    look, anatomy = body.look, load_anatomy(body.look.proportions)
    weights = np.zeros((len(anatomy.vertices), len(BONES)))
    np.put_along_axis(weights, anatomy.bones, anatomy.weights, axis=1)

    def group(name: str, colour: str) -> Surface:
        colours = np.tile(linear(colour), (len(weights), 1))
        triangles = split(anatomy.quads[name])
        whole = Surface(anatomy.vertices, triangles, weights, colours, anatomy.shapes.swapaxes(0, 1))
        return whole.only(np.ones(len(triangles), dtype=bool))

    skin, suit = group("body", look.skin), group("tights", look.clothes[0].colour)
    skin = skin.cut(skin.share("head", "neck", "wrist", "finger", "meta", "eye", "lowerarm02") - 0.02)
    suit = suit.painted(linear(look.clothes[1].colour), suit.points[:, 2] < anatomy.joints[0, 2])
    eyes = joined([group("l-eye", "#444444"), group("r-eye", "#444444")])
    parts = skin.finished("skin", 0.6), suit.finished("suit", 0.9), eyes.finished("eyes", 0.1)
    return Figure(body, parts, anatomy.joints)
