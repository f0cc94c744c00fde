"""Builds hanging cloth (skirts, coat tails, aprons, cloaks, scarves) on a dummy, with its own bones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.body.look import Worn
from core.body.skeleton import BONES, INDEX, Array
from core.body.wardrobe import Outfit
from render.people.body.modelling import chain, grid_of, linear, ramp
from render.people.body.surface import Surface, blend, joined
from render.people.clothes.dummy import Balls, Dummy
from render.people.parts import Drape, Figure, Part

SLIP = "slip"
"""The part that is worn under a skirt."""
SLIP_SINKS_M = 0.015
ROW_M, STRAND_RAD = 0.105, 2 * np.pi / 18
WAIST_M, PINNED_M = 0.112, 0.03
"""Above the hip joints: the top of a skirt, and where it begins to hang free."""
LEG_EASE_M, FINGERS_M, CLOAK_HEM = 0.016, 0.05, 1.72
CLOAK_OPENING = 1.9
"""Radians round from the front."""
STRIPE_M = 0.04
"""Above a hem."""


@dataclass(frozen=True)
class Drapery:
    """How a style cuts hanging cloth."""

    flare: float = 1.0
    folds: float = 1.0
    fineness: int = 3
    """The mesh's rows for each row of bones. At 1 it is faceted."""


@dataclass(frozen=True)
class Pattern:
    hem: float
    """1 at the knee, 2 at the ankle."""
    flare: float
    """Metres outward for each metre down."""
    folds: int = 11
    fold_m: float = 0.014
    opening: tuple[float, float] | None = None
    """The radians round from the front between which there is cloth, if not all the way."""
    looseness: float = 0.72


PATTERNS: Mapping[str, Pattern] = {
    "skirt": Pattern(1.2, 0.07),
    "long_skirt": Pattern(1.68, 0.09, fold_m=0.02),
    "dress": Pattern(1.18, 0.12, fold_m=0.017),
    "sailor_dress": Pattern(1.15, 0.14, folds=18, fold_m=0.012),
    "robe": Pattern(1.92, 0.07, folds=9, fold_m=0.02),
    "coat": Pattern(1.26, 0.075, folds=7, fold_m=0.009, opening=(-0.04, 2 * np.pi - 0.06), looseness=0.62),
    "apron": Pattern(1.05, 0.0, folds=8, fold_m=0.004, opening=(-1.05, 1.05), looseness=0.55),
}


def slip_colour(outfit: Outfit) -> Array:
    """That of the outermost skirt, in shade."""
    worn = outfit.coat or outfit.skirt or outfit.legs
    return 0.7 * linear(worn.colour)


def draped(figure: Figure, drapery: Drapery) -> Figure:
    """The figure with all of its look that swings, each layer cut over those beneath it."""
    outfit, cutter = Outfit.of(figure.body.look), _Cutter(figure, drapery)
    worn = [each.kind for each in (outfit.top, outfit.over, outfit.legs, outfit.feet) if each]
    lower = ["skin", SLIP, outfit.legs.kind, outfit.feet.kind]
    legs = Dummy(figure, lower) if outfit.skirt or outfit.coat or outfit.apron or outfit.cloak else None
    if legs:
        cutter.legs = legs.leg_balls(LEG_EASE_M * figure.body.scale)
    skirt = outfit.skirt
    # A skirt that a coat hides could only show through it.
    if legs and skirt and not (outfit.coat and PATTERNS[skirt.kind].hem < PATTERNS["coat"].hem):
        cutter.skirt(legs, skirt, "skirt")
    for each in filter(None, [outfit.coat, outfit.apron]):
        cutter.skirt(Dummy(cutter.figure, [*worn, *lower, *cutter.made]), each, each.kind)
    if outfit.cloak:
        cutter.cloak(Dummy(cutter.figure, [*worn, *lower, *cutter.made], arms=True), outfit.cloak)
    if outfit.scarf:
        cutter.scarf(Dummy(cutter.figure, [*worn, "skin", *cutter.made]), outfit.scarf)
    parts = (_sunk(part, figure) if part.name == SLIP else part for part in cutter.figure.parts)
    return replace(cutter.figure, parts=tuple(parts))


def _sunk(slip: Part, figure: Figure) -> Part:
    """Once the skirt is cut on it, a slip is drawn in round the thighs, so that it never shows through."""
    s, z, hips = figure.body.scale, slip.vertices[:, 2:], figure.body_joints[INDEX["upperleg01.L"], 2]
    share = ramp(z - z.min(), 0.02 * s, 0.08 * s) * ramp(z - hips, 0.05 * s, 0)
    return replace(
        slip, vertices=(slip.vertices - slip.normals * SLIP_SINKS_M * s * share).astype(np.float32)
    )


class _Cutter:
    def __init__(self, figure: Figure, drapery: Drapery) -> None:
        self.figure, self.made, self._drapery = figure, list[str](), drapery
        self.legs: Balls = np.zeros(0, dtype=np.int32), np.zeros((0, 4))
        body = self._body = figure.body
        self._s, self._fine = body.scale, drapery.fineness
        self._leg = [body.joint(f"{bone}.L")[2] for bone in ("upperleg01", "lowerleg01", "foot")]
        self._trunk = (body.joint("upperarm01.L")[2] - self._leg[0]) / 0.485
        """Its length over the reference body's."""

    def skirt(self, dummy: Dummy, worn: Worn, name: str) -> None:
        s, pattern, hips, layer = self._s, PATTERNS[worn.kind], self._leg[0], len(self.figure.drapes)
        top, free = hips + WAIST_M * self._trunk, hips + PINNED_M * self._trunk
        pinned = [top, top - 0.001, top - 0.032 * self._trunk, top - 0.033 * self._trunk]
        heights = np.r_[pinned, self._rows(free, self._down_the_leg(pattern.hem))]
        turn = self._turns(pattern.opening)
        centre = dummy.section(free).mean(axis=0) * [0, 1]
        under = dummy.girths(heights, centre, _ways(turn))
        drop = (top - heights)[:, None]
        fall = drop / drop[-1]
        radii = _taut(np.maximum.accumulate(under), heights) + s * (0.005 + 0.008 * ramp(drop, 0, 0.2 * s))
        # Less to the sides, where the hands hang.
        flare = pattern.flare * self._drapery.flare * (1 - 0.25 * np.sin(turn) ** 2)
        radii += flare * drop * ramp(drop, 0, 0.3 * s) + 0.012 * s * layer * fall
        radii[0] -= 0.012 * s
        radii[1:3] += 0.003 * s
        if worn.kind == "coat":
            radii += 0.005 * s * ramp(turn, 0.8, 0)
        colour, trim = linear(worn.colour), linear(worn.trim or worn.colour)
        tones = np.tile(colour, (*radii.shape, 1))
        tones[:3] = trim if worn.trim else 0.62 * colour
        tones[3] *= 0.8
        if worn.kind == "coat":
            tones[3:, -1] *= 0.4
        cut = _Cut(_around(centre, radii, turn, heights), len(pinned), pattern.opening is None)
        balls = self.legs[0], self.legs[1] + np.array([0, 0, 0, 0.012 * s * layer])
        slack = np.maximum(radii - under - (LEG_EASE_M + 0.012 * layer) * s, 0)
        folds = self._folds(turn, fall, pattern.folds, pattern.fold_m)
        self._hang(
            name, dummy, cut, tones, folds, slack, pattern.looseness, balls, trim if worn.trim else None
        )

    def cloak(self, dummy: Dummy, worn: Worn) -> None:
        s, body = self._s, self._body
        shoulders, neck = body.joint("upperarm01.L")[2], self._neck(dummy)
        pinned = (
            neck + 0.012 * s - (neck - shoulders + 0.042 * s) * np.linspace(0, 1, 3 + 3 * self._fine) ** 1.6
        )
        heights = np.r_[pinned[:-1], self._rows(pinned[-1], self._down_the_leg(CLOAK_HEM), 1.35)]
        drop = (heights[0] - heights)[:, None]
        fall = drop / drop[-1]
        # It meets at the throat, and is thrown back over the shoulders, so that the arms are free.
        opening = 0.12 + (CLOAK_OPENING - 0.12) * ramp(drop, 0, 0.4 * (pinned[0] - pinned[-1]))
        turn = opening + (2 * np.pi - 2 * opening) * np.linspace(0, 1, 12 * self._across + 1)
        centre = body.joint("upperarm01.L")[:2] * [0, 1]
        under = np.array(
            [dummy.girths(z[None], centre, _ways(t))[0] for z, t in zip(heights, turn, strict=True)]
        )
        even = self._turns(None)
        fallen = _taut(np.maximum.accumulate(dummy.girths(heights, centre, _ways(even))), heights)
        radii = np.array([np.interp(t, even, r, period=2 * np.pi) for t, r in zip(turn, fallen, strict=True)])
        radii = np.maximum(radii, under) + s * (0.012 + 0.024 * ramp(drop, 0, 0.25 * s))
        radii += 0.05 * (self._drapery.flare + np.sin(turn) ** 2) * drop
        tones = np.tile(linear(worn.colour), (*radii.shape, 1))
        if worn.trim:
            tones[:, [0, -1]] = linear(worn.trim)
        cut = _Cut(_around(centre, radii, turn, heights), len(pinned) - 1, False)
        arms = [f"{part}.{side}" for part in ("upper_arm", "forearm", "hand") for side in "LR"]
        upper = dummy.capsule_balls(["pelvis", "belly", "ribs", "chest", *arms], 0.025 * s)
        # The fingers reach well beyond a hand's capsule.
        upper[1][-8:, 3] += FINGERS_M * s
        balls = np.r_[upper[0], self.legs[0]], np.r_[upper[1], self.legs[1] + [0, 0, 0, 0.03 * s]]
        slack = np.maximum(radii - under - 0.04 * s, 0) + 0.5 * np.maximum(self._leg[0] - heights, 0)[:, None]
        folds = self._folds(turn[-1], fall, 11, 0.024)
        self._hang("cloak", dummy, cut, tones, folds, slack, 1.0, balls)

    def scarf(self, dummy: Dummy, worn: Worn) -> None:
        """Wound round the neck, with one end hanging in front and one behind."""
        s, neck, colour = self._s, self._neck(dummy), linear(worn.colour)
        centre = dummy.section(neck).mean(axis=0) * [0, 1]
        self._add("scarf", [self._coil(dummy, centre, neck, colour, turn) for turn in (0, 1)])
        for name, side, x, long in (("scarf_front", -1, 0.05, 0.36), ("scarf_back", 1, -0.04, 0.42)):
            heights = self._rows(neck - 0.012 * s, neck - long * self._trunk, 0.75)
            xs = s * (
                x
                - side
                * np.linspace(-0.046, 0.046, self._across + 1)
                * np.linspace(0.8, 1, len(heights))[:, None]
            )
            out = []
            for z, row in zip(heights, xs, strict=True):
                ring = dummy.section(z)
                gaps = np.maximum(np.abs(ring[:, 0] - row.mean()) - 0.055 * s, 0)
                out.append((side * ring[:, 1] - 3 * gaps).max())
            ys = side * (_taut(np.maximum.accumulate(out)[:, None], heights) + 0.016 * s)
            points = np.stack(np.broadcast_arrays(xs, ys, heights[:, None]), axis=-1)
            tones = np.tile(colour, (*xs.shape, 1))
            folds = 0.007 * s * np.sin(np.linspace(0, 2 * np.pi, xs.shape[1])) * np.ones_like(xs)
            balls = dummy.capsule_balls(["belly", "ribs"], 0.03 * s)
            self._hang(
                name,
                dummy,
                _Cut(points, 0, False),
                tones,
                folds,
                0 * xs,
                1.0,
                balls,
                linear(worn.trim) if worn.trim else 0.6 * colour,
            )

    def _coil(self, dummy: Dummy, centre: Array, neck: float, colour: Array, upper: int) -> Surface:
        s, turn = self._s, self._turns(None)[:: 1 + (self._fine == 1)]
        girth = dummy.girths(np.array([neck + 0.004 * s]), centre, _ways(turn))[0]
        tube = np.linspace(0, -2 * np.pi, 3 + 2 * self._fine)[:, None]
        radii = 0.5 * (girth + girth.mean()) + s * (0.02 - 0.009 * upper + 0.02 * np.cos(tube))
        level = s * (0.026 * upper - 0.004 - 0.018 * np.cos(turn - 0.9 * upper + 0.4) + 0.023 * np.sin(tube))
        points = _around(centre, radii, turn, np.full(len(tube), neck))
        points[..., 2] += level
        weights = chain(np.full(radii.size, 0.2 + 0.3 * upper), [(0, "spine01"), (1, "neck01")])
        tones = colour * np.repeat(0.88 + 0.12 * np.cos(tube - 0.5), len(turn))[:, None]
        return Surface(points.reshape(-1, 3), grid_of(radii, closed=True)[:, ::-1], weights, tones)

    def _neck(self, dummy: Dummy) -> float:
        """The height at which the shoulders have narrowed to the neck."""
        shoulder = self._body.joint("upperarm01.L")
        heights = np.linspace(shoulder[2] + 0.02 * self._s, self._body.joint("neck02")[2], 12)
        widths = np.array([np.abs(dummy.section(z)[:, 0]).max(initial=0) for z in heights])
        heights, widths = heights[widths > 0], widths[widths > 0]
        return float(heights[np.argmax(widths < max(0.45 * shoulder[0], 1.1 * widths.min()))])

    @property
    def _across(self) -> int:
        """The mesh's columns for each strand."""
        return 1 if self._fine == 1 else self._fine + 1

    def _down_the_leg(self, hem: float) -> float:
        return float(np.interp(hem, [0, 1, 2], self._leg))

    def _rows(self, top: float, hem: float, spacing: float = 1.0) -> Array:
        count = int(np.clip(round((top - hem) / (spacing * ROW_M * self._s)), 4, 9))
        return np.linspace(top, hem, count * self._fine + 1)

    def _turns(self, opening: tuple[float, float] | None) -> Array:
        first, last = opening or (0, 2 * np.pi)
        turn = np.linspace(first, last, round((last - first) / STRAND_RAD) * self._across + 1)
        return turn if opening else turn[:-1]

    def _folds(self, turn: Array, fall: Array, count: int, depth_m: float) -> Array:
        """[rows, columns] in metres outward: flutes that deepen towards the hem."""
        wave = np.cos(
            count * turn + (count < 18) * (1.1 * np.sin(3 * turn + 1) + 0.8 * fall * np.sin(2 * turn))
        )
        if self._fine == 1:
            wave = (-1.0) ** np.arange(len(turn))
        return self._s * depth_m * self._drapery.folds * ramp(fall, 0.05, 1.2) ** 0.7 * (wave + 0.7)

    def _hang(
        self,
        name: str,
        dummy: Dummy,
        cut: "_Cut",
        tones: Array,
        folds: Array,
        slack: Array,
        looseness: float,
        balls: Balls,
        stripe: Array | None = None,
    ) -> None:
        on_bones = np.s_[cut.pinned :: self._fine, :: self._across]
        points, pins = cut.points[on_bones], dummy.weights(cut.points[: cut.pinned + 1])
        carriers = self._carriers(points)
        carriers[0] = pins[-1, :: self._across]
        drape = Drape(name, points, carriers, slack[on_bones], cut.closed, looseness, *balls)
        first = len(self.figure.rest_joints)
        self.figure = replace(self.figure, drapes=(*self.figure.drapes, drape))
        weights = cut.weights(pins, drape, first, self._fine, self._across)
        plain = Surface(
            cut.points.reshape(-1, 3), grid_of(folds, cut.closed)[:, ::-1], weights, tones.reshape(-1, 3)
        )
        cloth = plain.at(plain.points + plain.normals() * folds.reshape(-1, 1))
        troughs = 1 + np.clip(14 * (folds - folds.mean(axis=1, keepdims=True)) / self._s, -0.3, 0)
        pieces = [cloth := cloth.shaded(troughs.ravel())]
        if stripe is not None:
            low, half = (
                cloth.points[:, 2] - cloth.points[:, 2].min() - STRIPE_M * self._s,
                0.25 * STRIPE_M * self._s,
            )
            band = cloth.cut(low + half)
            band = band.cut(cloth.points[:, 2].min() + STRIPE_M * self._s + half - band.points[:, 2])
            pieces = [cloth.cut(low - half), band.painted(stripe), cloth.cut(-low - half)]
        self._add(f"{name} skirt" if name == "coat" else name, pieces)

    def _carriers(self, points: Array) -> Array:
        """The spine above the hips; below them, the leg on each point's own side."""
        s, (hips, knee, _), (x, _, z) = self._s, self._leg, points.reshape(-1, 3).T
        spine = [
            (hips + self._trunk * up, bone)
            for up, bone in ((0.03, "root"), (0.2, "spine03"), (0.42, "spine01"))
        ]
        left, right = (
            chain(
                z,
                [
                    (knee - 0.07 * s, f"lowerleg01.{side}"),
                    (knee + 0.05 * s, f"upperleg02.{side}"),
                    (hips - 0.09 * s, f"upperleg02.{side}"),
                    *spine,
                ],
            )
            for side in "LR"
        )
        share = ramp(x, -0.16 * s, 0.16 * s)[:, None]
        return (share * left + (1 - share) * right).reshape(*points.shape[:2], -1)

    def _add(self, name: str, pieces: Sequence[Surface]) -> None:
        cloth = joined(pieces)
        part: Part = (cloth.faceted() if self._fine == 1 else cloth).finished(name, 0.9)
        self.figure = replace(self.figure, parts=(*self.figure.parts, self.figure.bound(part)))
        self.made.append(name)


@dataclass(frozen=True, eq=False)
class _Cut:
    points: Array
    """[rows, columns, 3]"""
    pinned: int
    """The row down to which it moves with the body."""
    closed: bool

    def weights(self, pins: Array, drape: Drape, first_bone: int, rows_each: int, columns_each: int) -> Array:
        """[V, bones]: each vertex goes with the four points of the drape that are round it."""
        (rows, columns, _), (bone_rows, strands, _) = self.points.shape, drape.points.shape
        down = np.maximum(np.arange(rows) - self.pinned, 0) / rows_each
        by_row = np.maximum(1 - np.abs(down[:, None] - np.arange(bone_rows)), 0)
        along = np.arange(columns) / columns_each
        pairs = np.c_[along // 1, along // 1 + 1].astype(int) % strands
        by_strand = blend(pairs, np.c_[1 - along % 1, along % 1], strands).toarray()
        found = np.zeros((rows, columns, first_bone + len(drape.joints)))
        found[..., : len(BONES)] = by_row[:, :1, None] * pins[np.minimum(np.arange(rows), self.pinned)]
        found[..., first_bone:] = np.einsum("rk,cs->rcks", by_row[:, 1:], by_strand).reshape(
            rows, columns, -1
        )
        return found.reshape(rows * columns, -1)


def _ways(turn: Array) -> Array:
    """Level directions [..., 2], anticlockwise from the front."""
    return np.stack([np.sin(turn), -np.cos(turn)], axis=-1)


def _around(centre: Array, radii: Array, turn: Array, heights: Array) -> Array:
    flat = centre + radii[..., None] * _ways(turn)
    return np.concatenate([flat, np.broadcast_to(heights[:, None, None], (*radii.shape, 1))], axis=-1)


def _taut(radii: Array, heights: Array) -> Array:
    """Radii [rows, columns] let out until each column runs straight across any hollow: no ledge is left."""
    upper, lower = heights[:, None, None], heights[None, :, None]
    share = (upper - heights) / np.maximum(upper - lower, 1e-9)
    between = ((share >= 0) & (share <= 1) & (upper > lower))[..., None]
    chords = radii[:, None, None] + share[..., None] * (radii[None, :, None] - radii[:, None, None])
    return np.maximum(radii, np.where(between, chords, -np.inf).max(axis=(0, 1)))
