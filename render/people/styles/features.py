"""A stylized figure's eyes, lids, brows and mouth: thin layers on the head, moved by 52 blend shapes.

Each is computed 53 times at once, at rest and under each blend shape, in angles on the unit sphere.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES
from render.people.body.modelling import bump, grid_of, linear, ramp, rigid
from render.people.body.surface import Surface, joined
from render.people.face.features import LIPS
from render.people.styles.head import SOCKET, HeadShape
from render.people.styles.lofts import toward

WHITE, INK, THROAT, TONGUE = (linear(each) for each in ("#fbf8f2", "#1c1517", "#4a1620", "#d9636a"))
LAYER = 0.0042
"""How far each layer lies over the last, in the head's radii."""
EYE_ROOM = 1.34
"""The white reaches this far under the lids."""
JAW_DROP = 0.11
_SIDES = {"Left": 1.0, "Right": -1.0}
_TRIALS = np.vstack([np.zeros(len(ARKIT_SHAPES)), np.eye(len(ARKIT_SHAPES))])


def shape(name: str) -> Array:
    """[53, 1, 1]: a shape's weight in each drawing."""
    return _TRIALS[:, ARKIT_SHAPES.index(name), None, None]


def features(head: HeadShape) -> Surface:
    return joined(
        [*(piece for side in _SIDES for piece in (*_eye(head, side), _brow(head, side))), *_mouth(head)]
    )


def with_jaw(head: HeadShape, surface: Surface) -> Surface:
    """With the shapes that move the head itself added: the jaw and the cheeks."""
    moves = np.zeros((len(surface.points), len(ARKIT_SHAPES), 3)) if surface.moves is None else surface.moves
    points = surface.points[:, None] + moves
    (x, y, z), mouth = np.moveaxis(points, -1, 0), np.sin(head.features.level - head.features.drop)
    jaw, cheek = (
        ramp(z, mouth + 0.06, mouth - 0.3) * ramp(y, 0.5, -0.2),
        bump(z, mouth + 0.1, 0.3) * ramp(y, 0.3, -0.3),
    )

    def of(name: str) -> Array:
        return shape(name)[1:, 0, 0]

    smile = np.where(x > 0, of("cheekSquintLeft"), of("cheekSquintRight"))
    more = [
        0.08 * jaw * (of("jawLeft") - of("jawRight")) + x * cheek * (0.16 * of("cheekPuff") + 0.035 * smile),
        -0.08 * jaw * of("jawForward"),
        -JAW_DROP * jaw * of("jawOpen"),
    ]
    return replace(surface, moves=moves + np.stack(more, axis=-1))


def _drawn(
    round_: ArrayLike, up: ArrayLike, layer: ArrayLike, colours: ArrayLike, closed: bool = False
) -> Surface:
    """A patch from angles that broadcast to [53, rows, columns]."""
    round_, up, lift, _ = np.broadcast_arrays(round_, up, LAYER * np.asarray(layer), shape("jawOpen"))
    # Half way through a shape, a vertex is on the chord of its arc: this keeps the chord clear of the head.
    points = toward(round_, up, 1 + lift + ((round_ - round_[0]) ** 2 + (up - up[0]) ** 2) / 5)
    tones = np.broadcast_to(colours, points.shape[1:])
    patch = rigid(points[0], grid_of(up[0], closed), "head", tones)
    moves = (points[1:] - points[0]).reshape(len(ARKIT_SHAPES), -1, 3).swapaxes(0, 1)
    return replace(patch.facing(patch.points), moves=moves)


def _rows(*lines: ArrayLike) -> Array:
    """Lines that broadcast to [53, 1, columns], one under another."""
    return np.concatenate(np.broadcast_arrays(*lines, shape("jawOpen"))[:-1], axis=1)


def _eye(head: HeadShape, side: str) -> list[Surface]:
    look, features, sign = head.look, head.features, _SIDES[side]
    (wide, high), skull = features.eye, look.face.skull

    def of(stem: str) -> Array:
        return shape(stem + side)

    def patch(
        x: ArrayLike, y: ArrayLike, layer: ArrayLike, colours: ArrayLike, closed: bool = False
    ) -> Surface:
        return _drawn(
            sign * (features.apart + wide * np.asarray(x)),
            features.level + high * np.asarray(y),
            layer,
            colours,
            closed,
        )

    turn = np.linspace(0, 2 * np.pi, 18, endpoint=False)

    def disc(x: ArrayLike, y: ArrayLike, radii: list[float], layer: float, colours: ArrayLike) -> Surface:
        out, tall = np.array(radii)[:, None], min(1, 1.25 * wide / high) if high > wide else wide / high
        return patch(x + out * np.cos(turn), y + tall * out * np.sin(turn), layer, colours, closed=True)

    room = np.array([0.01, 0.7, EYE_ROOM])[:, None]
    pieces = [patch(room * np.cos(turn), room * np.sin(turn), 1, SOCKET if skull else WHITE, closed=True)]
    size, iris = features.iris, linear(look.eyes)
    roam = min(EYE_ROOM - 0.06 - size, 0.55)
    x, y = (
        roam * (of("eyeLookOut") - of("eyeLookIn")) - 0.07,
        0.75 * roam * (of("eyeLookUp") - of("eyeLookDown")),
    )
    dark, light = (iris, iris) if skull else (INK, 1.5 * iris) if not features.ringed else (INK, INK)
    tones = (
        np.array([dark, dark, light, 0.8 * light, 0.3 * light + 0.7 * dark])[:, None]
        * (1 - 0.35 * np.sin(turn))[:, None]
    )
    pieces.append(disc(x, y, [size * each for each in (0.01, 0.52, 0.56, 0.86, 1)], 2, tones))
    pieces.append(disc(x - sign * 0.34 * size, y + 0.3 * size * wide / high, [0.01, 0.25 * size], 3, WHITE))

    # From the inner corner to the outer.
    across = -np.cos(np.linspace(0, np.pi, 13))
    arch, blink = np.sqrt(np.maximum(1 - across**2, 0)), of("eyeBlink")
    slant = 0.4 * (of("browDown") - 1.25 * shape("browInnerUp")) + 0.3 * of("browOuterUp")
    upper = arch * (
        0.8
        - 1.12 * blink
        + 0.28 * of("eyeWide")
        - 0.1 * of("eyeSquint")
        - 0.3 * of("browDown")
        + slant * across
    )
    lower = arch * (
        -0.86 + 0.54 * blink + 0.24 * of("eyeSquint") + 0.62 * of("cheekSquint") - 0.1 * of("eyeWide")
    )
    for lid, way, layer in ((lower, -1, 4), (upper, 1, 4.6)):
        out = np.array([0, 0.33, 0.66, 1, 1.4])[:, None]
        rim = (EYE_ROOM + 0.04) * np.array([across, way * arch])
        skin = patch(
            across + out * (rim[0] - across), _lid(lid, rim[1], out), np.where(out > 1, 0.2, layer), 0
        )
        pieces.append(replace(skin, colours=head.complexion(skin.points)))
    line = features.lash / high * (1 + 0.5 * head.womanly * ramp(across, -0.3, 0.9))
    flick = 0.3 * head.womanly * ramp(across, 0.75, 1)
    thick = line * (1 if features.ringed else 0.25 + 0.75 * arch + flick)
    pieces.append(
        patch(
            _rows(across, across * (1 + thick * high / wide) + flick),
            _rows(upper, upper + thick * arch + 0.7 * flick),
            5.6,
            INK,
        )
    )
    thin, under = (line, INK) if features.ringed else (0.3 * line, 0.55 * head.skin * LIPS)
    pieces.append(
        patch(_rows(across, across * (1 + thin * high / wide)), _rows(lower, lower - thin * arch), 4.4, under)
    )
    return pieces


def _lid(edge: Array, rim: Array, out: Array) -> Array:
    """Rows from a lid's moving edge to its still rim, where `out` is 1, and beyond."""
    return edge + np.minimum(out, 1) * (rim - edge) + 0.38 * np.maximum(out - 1, 0) * rim


def _brow(head: HeadShape, side: str) -> Surface:
    features, along = head.features, np.linspace(0, 1, 9)
    wide, high = features.eye
    down, inner, outer = shape(f"browDown{side}"), shape("browInnerUp"), shape(f"browOuterUp{side}")
    round_ = features.apart + max(wide, 0.15) * (2.35 * along - 1.1) - 0.04 * down
    up = features.level + high + 0.085 + 0.04 * np.sin(np.pi * along**1.2) - 0.015 * along
    up = up + inner * (0.19 * (1 - along) ** 1.3 - 0.02 * along) + outer * 0.11 * np.sin(2 * along)
    up = up - (down + 0.25 * shape(f"noseSneer{side}")) * (0.125 - 0.1 * along)
    half = features.brow * np.interp(along, [0, 0.12, 0.6, 1], [0.55, 1, 0.9, 0.25])
    colour = np.minimum(0.6 * linear(head.look.hair.colour), 0.3)
    return _drawn(_SIDES[side] * round_, _rows(up - half, up + half), 7, colour)


def _mouth(head: HeadShape) -> list[Surface]:
    face, features = head.look.face, head.features
    across = -np.cos(np.linspace(0, np.pi, 17))
    arch, left = np.sqrt(np.maximum(1 - across**2, 0)), ramp(across, -0.7, 0.7)

    def of(stem: str) -> Array:
        return left * shape(f"mouth{stem}Left") + (1 - left) * shape(f"mouth{stem}Right")

    jaw, funnel, pucker = shape("jawOpen"), shape("mouthFunnel"), shape("mouthPucker")
    smile, frown, stretch = of("Smile"), of("Frown"), of("Stretch")
    wider = 0.085 * smile + 0.08 * stretch + 0.02 * of("Dimple") - 0.015 * of("Press")
    round_ = across * (features.mouth * (1 - 0.5 * pucker - 0.4 * funnel - 0.14 * jaw) + wider)
    round_ = round_ + 0.1 * (shape("mouthLeft") - shape("mouthRight"))
    middle = (
        features.level
        - features.drop
        + across**2 * (0.03 + 0.115 * smile - 0.145 * frown - 0.06 * stretch - 0.04 * jaw)
    )
    middle = (
        middle
        - 0.015 * smile
        + 0.02 * frown
        + arch * 0.02 * (shape("mouthShrugLower") + shape("mouthShrugUpper"))
    )
    rise, fall, grin = of("UpperUp"), of("LowerDown"), 0.045 * smile + 0.03 * stretch
    upper = middle + arch * (0.05 * rise + 0.06 * funnel + 0.02 * pucker + 0.045 * jaw)
    lower = middle - arch * (
        0.25 * jaw + 0.09 * fall + 0.06 * funnel + 0.02 * pucker + grin - 0.2 * shape("mouthClose")
    )
    teeth = upper - arch * (0.05 * rise + 0.06 * jaw + 0.05 * fall + 0.8 * grin)
    tongue = lower + np.maximum(1 - (across / 0.75) ** 2, 0) * (0.11 * jaw + 0.05 * shape("tongueOut"))
    pieces = [
        _drawn(round_, _rows(upper, (upper + lower) / 2, lower), 2, THROAT),
        _drawn(round_, _rows(tongue, lower), 3, TONGUE),
        _drawn(round_, _rows(upper, teeth), 3.5, WHITE),
    ]
    painted = face.lip_colour is not None
    lips = linear(face.lip_colour) if face.lip_colour else head.skin * LIPS
    line = INK if features.ringed or face.skull else 0.3 * lips
    full = (
        arch**1.5
        * (0.032 if painted else 0.012 * (not features.ringed and not face.skull))
        * (1 + 0.4 * face.lips)
    )
    corners = round_ + 0.012 * across**9
    for edge, way, roll in ((upper, 1, "mouthRollUpper"), (lower, -1, "mouthRollLower")):
        lip = (0.008 + full * (1.1 - 0.3 * way)) * (1 - 0.8 * shape(roll))
        pieces.append(_drawn(round_, _rows(edge, edge + way * lip), 4, lips))
        pieces.append(
            _drawn(corners, _rows(edge - way * 0.002, edge + way * (0.006 if painted else 0.009)), 5, line)
        )
    if face.skull:
        for tooth in range(4, 13, 2):
            at = np.s_[..., tooth : tooth + 1]
            for edge, way in ((upper, 1), (lower, -1)):
                pieces.append(
                    _drawn(round_[at] + [-0.007, 0.007], _rows(edge[at], edge[at] + way * 0.07), 5, INK)
                )
    return pieces
