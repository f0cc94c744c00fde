"""`Studio`, the API for rendering pictures and writing exports."""

import threading
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from core.base.errors import BadInput, unknown
from core.base.outputs import check_replaceable
from core.base.progress import OnProgress, Progress, quietly
from core.base.worker import Worker
from core.body.body import Body
from core.body.look import Look
from core.body.rotations import about_z
from core.world.clip import Posed
from core.world.performance import Performance
from core.world.world import World
from core.world.worn import in_look, looks_of
from render import formats
from render.camera import Size, View
from render.draw.id_pass import Matte
from render.export.target import drafting
from render.film import side_by_side
from render.film.footage import Exported, Filming, Footage, Warn
from render.pages import contact_sheet

MAX_SIDE = 3000
THUMBNAIL = (96, 64)
WHOLE_BODY_PIXELS, HIPS_UP_ZOOM = 32, 1.75
"""A thumbnail lower than this shows only the upper body."""
STAGE = View()


def _checked(performance: Performance, frames: Iterable[int] | None, size: Size, view: View) -> list[int]:
    wanted = list(range(performance.frames) if frames is None else frames)
    view.check(performance)
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise BadInput(f"A picture is 1 to {MAX_SIDE} pixels a side, not {size[0]}×{size[1]}.")
    if wrong := [frame for frame in wanted if not 0 <= frame < performance.frames]:
        raise BadInput(f"There is no frame {wrong[0]}: the last is {performance.frames - 1}.")
    return wanted


class Studio:
    """Pictures are drawn in a process of their own, which starts at the first and again if it dies.

    Any thread may call; they take turns. Whatever draws raises `Missing`, with the cure, if there is no
    OpenGL, and `Cancelled` once `cancel` is set. Pictures are [height, width, 3] arrays of RGB bytes.
    """

    def __init__(self) -> None:
        # Its matrices are small: more threads would only take a core from the model.
        self._worker = Worker("picture", "render.draw.painter:Painter", {"OPENBLAS_NUM_THREADS": "1"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._worker.close()

    def prepare(self, bodies: Iterable[Body] = (), cancel: threading.Event | None = None) -> None:
        """Start OpenGL and dress these bodies ahead of need. With none, it tests whether pictures work."""
        self._worker.call("prepare", list(bodies), cancel=cancel)

    def frames(
        self,
        performance: Performance,
        frames: Iterable[int] | None,
        size: Size,
        view: View = STAGE,
        cancel: threading.Event | None = None,
    ) -> Generator[np.ndarray, None, None]:
        """The given frames in the given order, or all. Others wait until it is used up or closed."""
        wanted = _checked(performance, frames, size, view)
        return self._worker.stream("frames", performance, wanted, size, view, cancel=cancel)

    def mattes(
        self,
        performance: Performance,
        frames: Iterable[int] | None,
        size: Size,
        view: View = STAGE,
        cancel: threading.Event | None = None,
    ) -> Iterator[Matte]:
        """What each pixel of the same `frames` shows: someone's face, the rest of them, or the set."""
        wanted = _checked(performance, frames, size, view)
        return self._worker.stream("mattes", performance, wanted, size, view, cancel=cancel)

    def thumbnail(
        self, performance: Performance, size: Size = THUMBNAIL, cancel: threading.Event | None = None
    ) -> np.ndarray:
        """Whoever's move it is, at the moment when their pose is furthest from the one they began in."""
        who, clip = performance.who, performance.clips[performance.who]
        posed = clip.posed
        own = (posed.places - (clip.path * [1, 1, 0])[:, None]) @ about_z(clip.path[:, 2])
        frame = int(np.linalg.norm(own - own[0], axis=2).sum(axis=1).argmax())
        moment = replace(clip[frame : frame + 1], face=performance.face(who)[frame : frame + 1])
        moment = in_look(moment, looks_of(performance, who)[frame])
        still = Performance(who, {who: moment}, World({}), World({}))
        view = View("front", orbit_deg=20, zoom=HIPS_UP_ZOOM if size[1] < WHOLE_BODY_PIXELS else 1)
        (picture,) = self.frames(still, [0], size, view, cancel)
        return picture

    def contact_sheet(
        self,
        performance: Performance,
        frames: Sequence[int] | None = None,
        views: Sequence[View] = contact_sheet.LONE_VIEWS,
        cell: Size = contact_sheet.CELL,
        cancel: threading.Event | None = None,
    ) -> Image.Image:
        """A labelled row for each view (front, side and face), over the given frames or eight even ones."""
        frames = frames or contact_sheet.spread(performance, contact_sheet.COLUMNS)
        draw = partial(self.frames, cancel=cancel)
        return contact_sheet.page(contact_sheet.move_rows(draw, performance, frames, views, cell))

    def scene_sheet(
        self,
        performances: Sequence[Performance],
        names: Mapping[str, str],
        on_progress: OnProgress = quietly,
        cancel: threading.Event | None = None,
    ) -> Image.Image:
        """A row for each move, under its line. One person's single move gets its `contact_sheet`."""
        if not performances:
            raise BadInput("There is nothing to show yet: no move has been made.")
        if len(performances) == 1 and len(performances[0].clips) == 1:
            return self.contact_sheet(performances[0], cancel=cancel)
        rows = []
        for row in contact_sheet.scene_rows(partial(self.frames, cancel=cancel), performances, names):
            rows.append(row)
            done = len(rows) / min(len(performances), contact_sheet.MAX_MOVES)
            on_progress(Progress("export", "Drawing the contact sheet", done))
        return contact_sheet.page(rows)

    def model_sheets(
        self,
        folder: Path,
        names: Sequence[str] = (),
        look: Look | None = None,
        style: str | None = None,
        on_progress: OnProgress = quietly,
        suffix: str = ".png",
        *,
        force: bool = False,
    ) -> list[Path]:
        """Write the named sheets of `gallery.SHEETS`, or all. Those of one person or one style show these.

        `force` is as for `export`.
        """
        from render.pages.gallery import SHEETS, Gallery

        if stranger := next((name for name in names if name.lower() not in SHEETS), None):
            raise BadInput(unknown("sheet", stranger, SHEETS))
        files = {name: folder / f"{name}{suffix}" for name in map(str.lower, names or SHEETS)}
        check_replaceable(files.values(), force)
        gallery = Gallery(self.frames, look, style, on_progress)
        folder.mkdir(parents=True, exist_ok=True)
        for name, file in files.items():
            picture = contact_sheet.page(gallery.rows(name))
            with drafting([file], force) as (draft,):
                picture.save(draft, quality=85, optimize=True)
        return list(files.values())

    def export(
        self,
        performances: Sequence[Performance],
        names: Mapping[str, str],
        file: Path,
        on_progress: OnProgress = quietly,
        cancel: threading.Event | None = None,
        *,
        force: bool = False,
        per_character: bool = False,
        root_motion: bool = True,
    ) -> list[Path]:
        """Write moves in the format that the suffix names, and return the files. `names` are by id.

        `per_character` and `root_motion` are as in `Filming`.

        A file that is not exactly as director last wrote it is replaced only with `force`. Without it,
        `WouldOverwrite`, a `DirectorError`, is raised and nothing is written.
        """
        footage, filming = (
            Footage(performances, names),
            Filming(per_character=per_character, root_motion=root_motion),
        )
        return self.export_footage(footage, file, filming, on_progress, cancel, force=force).files

    def export_footage(
        self,
        footage: Footage,
        file: Path,
        filming: Filming | None = None,
        on_progress: OnProgress = quietly,
        cancel: threading.Event | None = None,
        warn: Warn = warnings.warn,
        *,
        force: bool = False,
    ) -> Exported:
        """As `export`, with every choice. `warn` hears of what falls short, such as a film with no voices."""
        filming, moves = filming or Filming(), footage.performances
        if formats.is_3d(file):
            filming.check(file)
            files = formats.write(
                moves, footage.names, file, on_progress, cancel, force=force, filming=filming
            )
            return Exported(files, sum(each.seconds for each in moves))
        suffix = formats.check_target(file, filming, force)
        if not moves:
            raise BadInput("There is nothing to export yet: commit a turn first.")
        if suffix == ".png" and footage.is_lone and not filming.is_still:
            picture = self.contact_sheet(moves[0], cell=filming.size or contact_sheet.CELL, cancel=cancel)
            with drafting([file], force) as (draft,):
                picture.save(draft, "PNG")
            return Exported([file], moves[0].seconds)
        from render.film.shooting import Shoot

        return Shoot(self, footage, filming, on_progress, warn, cancel).write(file, force)

    def export_pair(
        self,
        halves: tuple[side_by_side.Half, side_by_side.Half],
        file: Path,
        filming: Filming | None = None,
        on_progress: OnProgress = quietly,
        cancel: threading.Event | None = None,
        warn: Warn = warnings.warn,
        *,
        force: bool = False,
    ) -> Exported:
        """Write two takes side by side, each labelled, as a .png or a silent .mp4 or .gif."""
        draw, filming = partial(self.frames, cancel=cancel), filming or Filming()
        return side_by_side.write(
            draw, halves, file, filming, on_progress=on_progress, warn=warn, cancel=cancel, force=force
        )

    def blender_posed(
        self, performance: Performance, cancel: threading.Event | None = None
    ) -> dict[str, Posed]:
        """Everyone's joints, by id, as Blender evaluates the baked clip."""
        return formats.blender_posed(performance, cancel)
