"""Writes a job for Blender as an .npz, one array at a time. `in_blender.job` reads it."""

import io
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np


def save_job(file: Path, job: dict[str, Any]) -> None:
    """The archive's `index` is the job as JSON, with three kinds of stand-in.

    An array becomes {"array": its name in the archive}. An iterator becomes {"each": the JSON of each item},
    so that neither process holds all of them. A function writes a .glb at the path that it is given, and
    becomes that file's name.
    """
    numbers = count()
    with ZipFile(file, "w") as archive:

        def add(name: str, array: np.ndarray) -> str:
            np.save(stream := io.BytesIO(), array)
            archive.writestr(f"{name}.npy", stream.getbuffer())
            return name

        def stored(item: Any) -> Any:
            if isinstance(item, Iterator):
                return {"each": [json.dumps(each, default=stored) for each in item]}
            if callable(item):
                item(glb := file.with_name(f"{next(numbers)}.glb"))
                return glb.name
            kind = np.float32 if item.dtype.kind == "f" else np.uint8 if item.dtype == np.uint8 else np.int32
            return {"array": add(f"a{next(numbers)}", item.astype(kind))}

        add("index", np.frombuffer(json.dumps(job, default=stored).encode(), dtype=np.uint8))
