"""Converts a character's .fbx to a .glb, in Blender."""

import json
from pathlib import Path

from core.base.errors import BadInput, WorkerDied
from core.base.files import scratch_folder
from core.base.mesh_files.parts import MOST_BYTES, MOST_TRIANGLES, TOO_MANY
from render.export.blender_process import run

MAGIC = b"Kaydara FBX Binary"


def to_glb(file: Path) -> tuple[bytes, list[Path]]:
    """Also gives the paths at which its textures were looked for, which are all in its folder or below."""
    with file.open("rb") as stream:
        start = stream.read(1000)
    if not start.startswith(MAGIC):
        raise BadInput(
            "it is FBX as text, which Blender can't read; export it as binary FBX"
            if b"FBX" in start
            else "it is no FBX file"
        )
    with scratch_folder() as folder:
        job, result, report = folder / "job.json", folder / "result.glb", folder / "report.json"
        limits = {"most_bytes": MOST_BYTES, "most_triangles": MOST_TRIANGLES}
        job.write_text(json.dumps({"file": str(file.absolute()), **limits}), encoding="utf-8")
        try:
            run(job, report, None)
        except WorkerDied as error:
            raise BadInput(f"it is broken, or cut short. {error}") from error
        if not result.exists():
            raise BadInput(TOO_MANY)
        if result.stat().st_size > MOST_BYTES:
            raise BadInput(f"as glTF, it is over the limit of {MOST_BYTES // 1_000_000} MB")
        found = json.loads(report.read_text(encoding="utf-8"))
        return result.read_bytes(), list(map(Path, found["looked_at"]))
