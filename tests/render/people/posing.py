"""Figures in poses, skinned here and not by the renderer."""

from functools import cache

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from render.people.clothes.swing import moving
from render.people.figure import dress
from tests.rehearsal import LONE, World, perform


@cache
def figure_of(look, style=None):
    return dress(build_body(find_look(look, style)))


def part_of(figure, *names):
    return next(part for part in figure.parts if part.name in names)


def clip_of(figure, beats):
    return perform(beats, world=World.of_one(figure.body))[0].clips[LONE]


def performed(figure, beats):
    """The places and turns of all the figure's bones, frame by frame."""
    return moving(figure, clip_of(figure, beats).posed, 24)


def skinned(figure, part, places=None, turns=None):
    """The part's vertices and normals in a pose; by default, at rest."""
    if places is None:
        places, turns = figure.rest_joints, np.eye(3)
    matrices = np.einsum("vk,vkij->vij", part.weights, figure.skin_matrices(places, turns)[part.bones])
    turned = [np.einsum("vij,vj->vi", matrices[..., :3], each) for each in (part.vertices, part.normals)]
    return turned[0] + matrices[..., 3], turned[1]
