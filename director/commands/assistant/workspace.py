"""What the tools share: the one folder, the warm model, the studio, and how a tool runs a job."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from mcp.server.mcpserver import Image

from core.base.errors import BadInput, stop_if
from core.base.progress import Progress, finish
from core.models.client import Warm
from core.models.default_model import choose_for_animating, choose_model
from core.models.weights.profiles import Profile, named_profile
from core.production import Production
from core.scene.record.events import Committed, Event, Job, Kept
from core.world.set_files import read_set, set_file
from core.world.things import Set
from director.commands.assistant.jobs import current_cancel, report_progress
from render import Footage, Studio

Json = dict[str, Any]
Result = TypeVar("Result")


class Workspace:
    """A scene is open only while a tool runs, so that a person can open it at the desk between two."""

    def __init__(self, folder: Path, profile: str | None, model: str | None) -> None:
        self.named, self._options = named_profile(profile, model), (profile, model)
        """The model that the server was started with, if any."""
        self.folder, self.studio = folder.resolve(), Studio()
        self.writing = threading.Lock()
        """Tools that write or use the model take turns."""
        self.models = Warm()
        """Call it only while holding `writing`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.studio.close()
        self.models.release()

    def profile(self, personas: Iterable[str] = ()) -> Profile:
        """For a new scene, or for work on personas."""
        return self.named or choose_model(personas=personas).profile

    def animating_profile(self, personas: Iterable[str]) -> Profile:
        return choose_for_animating(*self._options, personas).profile

    def path(self, name: str) -> Path:
        """The file that `name` means, with links followed. Refused unless it is under the folder."""
        try:
            path = (self.folder / name).resolve()
        except (OSError, ValueError, RuntimeError):
            raise BadInput(f"{name[:200]!r} is not a usable file name.") from None
        if path == self.folder or not path.is_relative_to(self.folder):
            raise BadInput(
                f"{name[:200]!r} is not a file under {self.folder}, the only folder that is served."
            )
        return path

    def set(self, name: str, on_read: Callable[[Path], object] = Path) -> Set:
        """By name, or from a file whose meshes too are under the folder. `on_read` is told each file."""
        if name.lower().endswith(".toml"):
            on_read(file := self.path(name))
            return read_set(file, lambda mesh: on_read(self.path(str(mesh))))
        on_read(file := set_file(name))
        return read_set(file, on_read)

    @contextmanager
    def directing(self, scene: str) -> Iterator[Production]:
        with self.writing, Production.open(self.path(scene), models=self.models) as production:
            stop_if(current_cancel())  # It may have waited long for its turn.
            if self.named and production.profile.speaker == self.named.speaker:
                production.allow_download()
            yield production

    def reading(self, scene: str) -> Production:
        return Production.open(self.path(scene), read_only=True)

    def sheet(self, footage: Footage) -> Image:
        stream = io.BytesIO()
        self.studio.scene_sheet(footage.performances, footage.names).save(stream, "PNG")
        return Image(data=stream.getvalue(), format="png")


def attend(job: Job[Result]) -> Result:
    """Run a job on a tool's thread: report its progress, and stop it if the client asks."""
    return finish(job, report_event)


def report_event(event: Event) -> None:
    """Passes progress on to the client, and raises `Cancelled` once the tool is to stop."""
    stop_if(current_cancel())
    match event:
        case Progress(text=text):
            report_progress(text)
        case Kept(take):
            report_progress(f"Take {take.id} is {take.status}")
        case Committed(turn):
            report_progress(f"Turn {turn} is committed")
