"""The tools for the library of captured and generated motion."""

from core.motion.capture.files import map_beside
from core.motion.capture.importing import Hints, import_file
from core.motion.capture.joints import parse_mapping
from core.motion.capture.kimodo_request import make_order
from core.motion.capture.kimodo_run import fulfil
from core.motion.capture.library import search, unreadable
from core.motion.capture.recording import WHOLE
from director.commands.assistant.workspace import Json, Workspace, attend


class MotionTools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def motions(self, words: str = "") -> Json:
        """The library's motions, or those that have all these words. The beat `clip name=NAME` plays one."""
        return {"motions": [kept.to_json() for kept in search(words)], "warnings": unreadable()}

    def import_motion(
        self,
        file: str,
        name: str | None = None,
        description: str = "",
        mapping: list[str] | None = None,
        up: str | None = None,
        start: float = 0.0,
        end: float | None = None,
    ) -> Json:
        """Add a .bvh, a .bvh.gz or Kimodo's .npz to the library, or its seconds from `start` to `end`.

        `mapping` names joints that were not recognised, as "knee.L=Bone12". It never overwrites.
        """
        path = self._workspace.path(file)
        self._workspace.path(str(map_beside(path)))
        hints = Hints(parse_mapping(mapping or ()), up, (start, WHOLE[1] if end is None else end))
        kept, notes = import_file(path, name, description, hints)
        return {**kept.to_json(), "found": notes}

    def order_motion(
        self,
        prompt: str,
        name: str | None = None,
        seconds: list[float] | None = None,
        path: str = "",
        points: list[str] | None = None,
        seed: int = 0,
    ) -> Json:
        """Have Kimodo, if it is installed, generate "A person …" for the library. No order runs twice.

        `path` is "x,y x,y" on the floor, and a point is "right_hand@2=x,y,z", as a program's targets are.
        """
        order = make_order(prompt, seconds or (), path, points or (), seed)
        kept, ran = attend(fulfil(order, name))
        return {**kept.to_json(), "generated": ran, "warnings": order.warnings}
