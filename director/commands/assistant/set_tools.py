"""The tools for sets and floor plans."""

from director.commands.assistant.workspace import Json, Workspace, attend
from director.commands.sets import changed, sets_json


class SetTools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def sets(self) -> Json:
        """The sets that a scene can be in, and their things."""
        return {"sets": sets_json()}

    def floor(
        self,
        scene: str,
        set: str | None = None,
        add: list[str] | None = None,
        place: list[str] | None = None,
        mark: list[str] | None = None,
        remove: list[str] | None = None,
        time: str | None = None,
    ) -> Json:
        """A scene's floor plan, after any changes. Metres: x to the right, y away from the audience.

        `add` takes [NAME=]KIND@X,Y[,DEG]; `place` NAME@X,Y[,DEG] or PERSON@SEAT; `mark` NAME@X,Y. Facing 0 is
        the audience, and 90 is +x. Removing a person sends them out. Mid-scene, people walk there.
        `time` is day or night.
        """
        workspace = self._workspace
        changes = set or time or add or place or mark or remove
        with workspace.directing(scene) if changes else workspace.reading(scene) as production:
            plan = attend(production.floor_plan())
            plan = plan.in_set(workspace.set(set)) if set else plan
            plan = changed(
                plan.at_time(time), add or [], place or [], mark or [], remove or [], workspace.path
            )
            attend(production.rearrange(plan))
            return attend(production.floor_plan()).to_json()
