"""What the tools share: the one folder, the warm model, the studio, and how a job runs inside a request."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

from anyio import from_thread
from mcp.server.mcpserver import Context, Image

from core.errors import BadInput
from core.models.client import Warm
from core.models.profiles import find_profile
from core.motion.things import Set
from core.production import Production
from core.progress import Progress
from core.scene.events import Committed, Event, Job, Kept, finish
from core.scene.setbook import read_set, set_file
from render import Footage, Studio

Json = dict[str, Any]
Result = TypeVar("Result")


class Workspace:
    """A scene is open only during a request, so that a person can open it at the desk between two."""

    def __init__(self, folder: Path, profile: str | None, model: str | None) -> None:
        self.folder, self.profile, self.studio = folder.resolve(), find_profile(profile, model), Studio()
        self.writing = threading.Lock()
        """Requests that write or use the model take turns."""
        self.models = Warm()
        """Call it only while holding `writing`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.studio.close()
        self.models.release()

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
            if production.profile.speaker == self.profile.speaker:
                production.allow_download()
            yield production

    def reading(self, scene: str) -> Production:
        return Production.open(self.path(scene), read_only=True)

    def sheet(self, footage: Footage) -> Image:
        stream = io.BytesIO()
        self.studio.scene_sheet(footage.performances, footage.names).save(stream, "PNG")
        return Image(data=stream.getvalue(), format="png")


def attend(job: Job[Result], context: Context) -> Result:
    """Run a job on a request's thread: report its progress, and stop it if the request is cancelled."""
    return finish(job, reporter(context))


def reporter(context: Context) -> Callable[[Event], None]:
    """Passes progress on to the client, and raises once the request is cancelled."""
    steps = count(1)

    def on_event(event: Event) -> None:
        from_thread.check_cancelled()
        match event:
            case Progress(text=text):
                pass
            case Kept(take):
                text = f"Take {take.id} is {take.status}"
            case Committed(turn):
                text = f"Turn {turn} is committed"
            case _:
                return
        from_thread.run(context.report_progress, next(steps), None, text)

    return on_event
