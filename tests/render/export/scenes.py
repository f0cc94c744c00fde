"""Performances that move every bone and shape, so that no mistake in an export can hide."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.skeleton import BONES
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from core.world.clip import Clip
from core.world.performance import Performance
from core.world.serialize import pack, unpack
from core.world.speech import estimate_speech
from core.world.world import Presence, World
from grammars.vocabulary import ARKIT_SHAPES
from render.people.figure import dress
from render.people.secondary_motion import acted

FPS, FRAMES = 25, 8
NAMES = {"a": "Sam", "b": "Maya"}


def writhing(look, seed):
    """Far from the origin, turning through ±π, with some joints going past half a turn."""
    body, rng, time = (
        build_body(find_look(look)),
        np.random.default_rng(seed),
        np.linspace(0, 1, FRAMES)[:, None],
    )
    path = rng.normal(0, 10, 3) + time * [0.4, -0.3, 7]
    path[:, 2] = np.angle(np.exp(1j * path[:, 2]))
    vectors = rng.normal(0, 0.3, (len(BONES), 3)) + time[..., None] * rng.normal(0, 1.2, (len(BONES), 3))
    rotations = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_quat(canonical=True).reshape(FRAMES, -1, 4)
    pelvis = body.joints[0] + rng.normal(0, 0.05, (FRAMES, 3))
    return Clip(body, FPS, path, pelvis, rotations, rng.uniform(0, 0.5, (FRAMES, len(ARKIT_SHAPES))))


def move(seed, **looks):
    clips = {who: writhing(look, [seed, place]) for place, (who, look) in enumerate(looks.items())}
    world = World({who: Presence(clip.body) for who, clip in clips.items()})
    return Performance(next(iter(clips)), clips, world, world)


def pair():
    """Two moves. The second has been stored, so its bodies are copies."""
    return [move(1, a="sam", b="maya"), unpack(pack(move(2, a="sam", b="maya")), Performance)]


def changing_cast():
    """Maya joins in the second move, and Sam is recast as the child in the third."""
    return [move(1, a="sam"), move(2, a="sam", b="maya"), move(3, a="child", b="maya")]


def compiled(text, line=""):
    """A real move of Sam's, with Maya listening, and its program."""
    program = read_program(f"neutral\n{text}")
    world = opening_world({who: build_body(find_look(name)) for who, name in NAMES.items()})
    return compile_program(program, "a", world, estimate_speech(line) if line else None, "b"), program


def at_rate(performance, fps):
    return replace(
        performance, clips={who: replace(clip, fps=fps) for who, clip in performance.clips.items()}
    )


def places(moves, who):
    return np.concatenate([each.clips[who].posed.places for each in moves])


_dressed = lru_cache(4)(dress)


def surface(performance, who, frame):
    """Each part's vertices as the stage draws them, by the part's name."""
    clip = performance.clips[who]
    act = acted(figure := _dressed(clip.body), clip, performance.face(who))
    face = dict(zip(ARKIT_SHAPES, act.face[frame], strict=True))
    matrices = figure.skin_matrices(act.places[frame], act.turns[frame])
    parts = {}
    for part in figure.parts:
        points = np.c_[part.vertices, np.ones(len(part.vertices))]
        for name, shape in part.shapes.items():
            points[shape.vertices, :3] += face[name] * shape.offsets
        parts[part.name] = np.einsum("vk,vkij,vj->vi", part.weights, matrices[part.bones], points)
    return parts
