"""`RiggedModel`: a stored character with its bones mapped, its face mapped, and its body measured."""

from functools import lru_cache

import numpy as np

from core.base.errors import BadInput, DirectorError
from core.base.mesh_files.gltf_data import GltfData
from core.base.mesh_files.gltf_model import Model
from core.body.avatar import vrm
from core.body.avatar.armature import Armature
from core.body.avatar.drivers import FACE_BONES, drivers_of
from core.body.avatar.face import map_face
from core.body.avatar.importing import stored_glb
from core.body.avatar.landmarks import LIP_SHAPES, eyes_and_mouth, moved_by
from core.body.avatar.mapping import map_bones
from core.body.avatar.measuring import measured
from core.body.avatar.rest_pose import RestPose
from core.body.body import Body
from core.body.look import HEIGHTS_M, Avatar, Look
from core.body.rotations import length
from core.body.skeleton import BONES, INDEX, SIGN, Array, descendants

UNITS = {"metres": (1, *HEIGHTS_M), "centimetres": (0.01, 0.8, 2.6), "inches": (0.0254, 1.2, 2.05)}
UNITS |= {"millimetres": (0.001, 0.8, 2.6), "hundreds of metres": (100, 0.8, 2.6)}
"""Each unit in metres, and the heights at which it is believed. FBX scaled down twice gives the last."""
USUAL_HEIGHT_M = 1.7
APPENDAGE = 0.1
"""A bone further than this share of the height from the trunk's is of hair, a tail or a wing."""
KEPT = 6


class RiggedModel:
    def __init__(self, avatar: Avatar) -> None:
        self.model = Model(GltfData(stored_glb(avatar.digest)))
        armature = Armature(self.model)
        self.bones = map_bones(armature, avatar.bones)
        self.face = map_face(self.model, avatar.shapes)
        self.eye_range_deg = vrm.eye_range_deg(self.model.json)
        self.drivers = drivers_of(armature, self.bones)
        """For each node, as `drivers_of` gives it."""
        self.surfaces = tuple(
            each for each in self.model.surfaces if (self.drivers[each.nodes[:, 0]] >= 0).all()
        )
        """Those that move with the skeleton. A floor or a stand in the file is left out."""

        bones = np.where(self.drivers >= len(BONES), INDEX["head"], self.drivers)[armature.owners]
        kept = (bones >= 0) & ~self._appendages(armature)[armature.owners]
        points, owners, bones = armature.points[kept], armature.owners[kept], bones[kept]
        self.unit, self.placing = self._placing(armature, points, bones, avatar.height_m)
        """From the file's world to director's: [4, 4], which scales, stands it upright and centres it."""
        points, places = self.placed(points), self.placed(armature.places)
        skins = {
            side: armature.skin_of(node)
            for side in SIGN
            if (node := self.bones.roles.get(f"toe.{side}")) is not None
        }
        toes = {side: (self.placed(vertices), holds) for side, (vertices, holds) in skins.items()}
        pose = RestPose(self.bones, places, points, owners, bones, toes)
        for side in pose.rigid_toes:
            toe, foot = INDEX[f"toe3-1.{side}"], INDEX[f"foot.{side}"]
            self.drivers[self.drivers == toe], bones[bones == toe] = foot, foot
        self.pivots = np.array(
            [places[self.bones.roles.get(role, self.bones.roles["head"])] for role in FACE_BONES]
        )
        """[3, 3]: the joints of `FACE_BONES`, as modelled."""
        self.modelled, self.bind = pose.joints, pose.bind
        """[B, 3]: director's joints in the pose that it was modelled in; and the turns from there to rest."""
        eye, mouth = self._eye_and_mouth(points, owners, bones)
        self.modelled[[INDEX["eye.L"], INDEX["eye.R"]]] = eye, eye * [-1, 1, 1]
        self._measures = measured(self.modelled, self.bind, points, bones, eye[2] - mouth)

    @property
    def height_m(self) -> float:
        return self._measures[0]

    @property
    def scale(self) -> float:
        """The metres in one of the file's units."""
        return float(length(self.placing[0, :3]))

    def placed(self, points: Array) -> Array:
        return points @ self.placing[:3, :3].T + self.placing[:3, 3]

    def body(self, look: Look) -> Body:
        height, joints, spots, capsules = self._measures
        return Body(look, height, joints, self.bind, spots, capsules)

    def _appendages(self, armature: Armature) -> np.ndarray:
        """[N] of bool."""
        roles, found = self.bones.roles, np.zeros(len(armature.names), bool)
        limit = APPENDAGE * 1.15 * armature.span(roles["head"], roles["ankle.L"])
        trunk = {roles["pelvis"], roles["head"], *self.bones.spine, *self.bones.neck}
        carriers = self.drivers[list(trunk)]
        for node in self.model.order:
            if node not in trunk and self.drivers[node] in carriers and node in self.model.joints:
                found[node] = (
                    found[armature.parents[node]] or min(armature.span(node, each) for each in trunk) > limit
                )
        return found

    def _placing(
        self, armature: Armature, points: Array, bones: np.ndarray, height_m: float | None
    ) -> tuple[str, Array]:
        axes, roles = self.bones.axes, self.bones.roles
        upright, places = points @ axes.T, armature.places @ axes.T
        legs = np.isin(bones, [each for side in SIGN for each in descendants(f"lowerleg01.{side}")])
        floor = upright[legs, 2].min(initial=places[roles["ankle.L"], 2])
        tall = upright[bones == INDEX["head"], 2].max(initial=places[roles["head"], 2]) - floor
        fitting = ((name, size) for name, (size, low, high) in UNITS.items() if low <= size * tall <= high)
        unit, scale = ("", height_m / tall) if height_m else next(fitting, ("", USUAL_HEIGHT_M / tall))
        placing, centre = np.eye(4), (places[roles["hip.L"]] + places[roles["hip.R"]]) / 2
        placing[:3, :3], placing[:3, 3] = scale * axes, -scale * np.array([*centre[:2], floor])
        return unit, placing

    def _eye_and_mouth(self, points: Array, owners: np.ndarray, bones: np.ndarray) -> tuple[Array, float]:
        neck = self.modelled[INDEX["head"]]
        head = np.r_[points[bones == INDEX["head"]], [neck, neck + np.array([0.01, -0.01, 0.04])]]
        eyes = points[np.isin(self.drivers[owners], (len(BONES), len(BONES) + 1))]
        eyes = eyes if len(eyes) else self.placed(moved_by(self.model, self.face, "eyeBlink"))
        lips = next(
            (each for stem in LIP_SHAPES if len(each := moved_by(self.model, self.face, stem))), eyes[:0]
        )
        return eyes_and_mouth(head, eyes, self.placed(lips))


def load_avatar(avatar: Avatar) -> RiggedModel:
    """The last few are kept. Raises `BadInput` if its bones can't be mapped."""
    return _loaded(avatar.but(is_described=False))


@lru_cache(maxsize=KEPT)
def _loaded(avatar: Avatar) -> RiggedModel:
    try:
        with np.errstate(divide="raise", invalid="raise"):
            return RiggedModel(avatar)
    except DirectorError:
        raise
    except Exception as error:  # Scenes get shared, so a stored model may hold anything.
        raise BadInput(f"its model is damaged, or is no character ({type(error).__name__})") from error
