"""Pictures of a scene from Blender's Cycles, through the same .blend that an export writes."""

import threading
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from PIL import Image

from core.base.errors import BadInput
from core.world.performance import Performance
from render.camera import Size
from render.export import blender, blender_process
from render.export.reel import splice

SIDES = (4, 8192)


def frames(
    performances: Sequence[Performance],
    names: Mapping[str, str],
    wanted: Sequence[int] | None,
    size: Size,
    cancel: threading.Event | None = None,
) -> Iterator[np.ndarray]:
    """[height, width, 3] bytes for each wanted frame of the whole reel, in that order, or for all.

    Each comes as soon as it is rendered. Blender ends when this is closed or `cancel` is set.
    """
    blender_process.command()
    if not all(SIDES[0] <= side <= SIDES[1] for side in size):
        raise BadInput(f"Cycles renders {SIDES[0]} to {SIDES[1]} pixels a side, not {size[0]}×{size[1]}.")
    reel = splice(performances, names)
    shown = [int(frame) for frame in (range(reel.frames) if wanted is None else wanted)]
    if wrong := [frame for frame in shown if not 0 <= frame < reel.frames]:
        raise BadInput(f"There is no frame {wrong[0]}: the last is {reel.frames - 1}.")
    with blender.laid_out(blender.scene_job(reel, ".blend", size, cancel) | {"render": shown}) as job:
        files = [job.with_name(f"{number}.png") for number in range(len(shown))]
        for file in blender_process.results(job, files, cancel):
            with Image.open(file) as picture:
                pixels = np.array(picture.convert("RGB"))
            file.unlink()
            yield pixels
