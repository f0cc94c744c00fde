"""The cache of users' meshes and characters, each named by its digest. Every process finds them there."""

import hashlib
import re
from pathlib import Path

from core.base.errors import BadInput
from core.base.files import cache_dir, replacing

DIGEST = r"[0-9a-f]{24}"


def mesh_file(digest: str) -> Path:
    if not re.fullmatch(DIGEST, digest):
        raise BadInput("A stored mesh is damaged.")
    return cache_dir("meshes") / f"{digest}.npz"


def keep_mesh(data: bytes) -> str:
    """Returns its digest."""
    digest = hashlib.sha256(data).hexdigest()[:24]
    with replacing(mesh_file(digest)) as draft:
        draft.write_bytes(data)
    return digest
