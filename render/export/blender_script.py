"""Starts inside Blender, and does the job whose file is its last argument (see `blender.py`)."""

import os
import sys
import threading
import types
from pathlib import Path


def main(file: Path) -> None:
    # The package's own start would import what an installed Blender's Python lacks.
    package = sys.modules["render"] = types.ModuleType("render")
    package.__path__ = [str(Path(__file__).parents[1])]
    if file.suffix == ".json":
        from render.export.in_blender.fbx_import import convert

        convert(file)
    else:
        from render.export.in_blender.job import do

        do(file)


def end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    main(Path(sys.argv[-1]))
    os._exit(0)  # bpy can crash in its own clean-up
