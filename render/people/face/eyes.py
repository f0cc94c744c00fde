"""Eyeballs, which the eye bones turn, and glasses."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import SIGN, Array
from render.people.body.form import Form
from render.people.body.modelling import grid, linear, rigid, tube
from render.people.body.surface import Surface, joined

SPOKES = 24
BALL_SHARE = 0.915
"""Anny's eye helper is a loose cage, a little larger than the ball."""
WHITE, CORNER, PUPIL = linear("#efe7dd"), linear("#c9a39c"), np.full(3, 0.002)


def eyeballs(form: Form) -> Surface:
    iris = linear(form.look.eyes)
    # Degrees from straight ahead, and the colour there.
    rings = [
        (0.2, PUPIL),
        (10, PUPIL),
        (11.5, iris * 0.7),
        (16, iris * 1.4),
        (21, iris),
        (24.3, iris * 0.25),
        (25.5, iris * 0.2),
        (27.5, WHITE * 0.85),
        (36, WHITE),
        (50, WHITE * 0.8),
        (70, CORNER * 0.8),
        (95, CORNER * 0.6),
        (125, CORNER * 0.4),
    ]
    out = np.radians([angle for angle, _ in rings])[:, None]
    turn = np.linspace(0, 2 * np.pi, SPOKES, endpoint=False)
    ball = np.stack(
        np.broadcast_arrays(np.sin(out) * np.cos(turn), -np.cos(out), np.sin(out) * np.sin(turn)), -1
    )
    colours = np.array([colour for _, colour in rings])[:, None] * np.ones((SPOKES, 1))
    # An iris is a dish, so its lower half takes the light; and it has fibres.
    colours[2:5] *= (1 - 0.35 * np.sin(turn) + np.random.default_rng(2).uniform(-0.2, 0.2, SPOKES))[:, None]
    # The upper lid shades the ball.
    colours *= 1 - 0.5 * np.clip(ball[..., 2:] + 0.05, 0, 0.5)
    balls = []
    for side in SIGN:
        centre = form.joint(f"eye.{side}")
        radius = BALL_SHARE * length(form.group(f"{side.lower()}-eye").points - centre).mean()
        eye = rigid(centre + radius * ball, grid(len(rings), SPOKES, closed=True), f"eye.{side}", colours)
        balls.append(eye.facing(ball.reshape(-1, 3)))
    return joined(balls)


def glasses(form: Form, colour: Array) -> Surface:
    """Frames with no lenses, so that the eyes read."""
    size, at = form.face_scale, (form.skin.points - form.eyes) / form.face_scale
    front = at[(np.abs(at[:, 0]) < 0.012) & (np.abs(at[:, 2] - 0.002) < 0.009), 1].min() - 0.003
    temple = form.skull[0] * 0.076 / size
    turn = np.linspace(0, 2 * np.pi, 29)
    x = 0.032 + 0.023 * np.sign(np.cos(turn)) * np.abs(np.cos(turn)) ** 0.75
    z = -0.003 + 0.017 * np.sign(np.sin(turn)) * np.abs(np.sin(turn)) ** 0.75
    rim = np.c_[x, front + 2.2 * x**2, z]
    arm = [[0.055, front + 0.0067, 0.004], [0.066, front + 0.012, 0.005], [temple - 0.003, 0.025, 0.006]]
    arm += [[temple + 0.001, 0.075, 0.006], [temple - 0.003, 0.1, -0.006]]
    bridge = np.array(
        [
            [-0.01, front, 0.003],
            [-0.004, front - 0.001, 0.006],
            [0.004, front - 0.001, 0.006],
            [0.01, front, 0.003],
        ]
    )
    wires = [bridge, *(np.array(wire) * [sign, 1, 1] for wire in (rim, arm) for sign in SIGN.values())]
    return joined([tube(form.eyes + size * wire, 0.0014 * size, "head", colour) for wire in wires])
