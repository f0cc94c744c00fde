"""Every random choice follows from the scene's seed, so that the order of work changes no result."""

import hashlib

from core.scene.take import Place


def move_seed(scene_seed: int, place: Place, who: str, attempt: int) -> int:
    """31 bits, which every generator and every JSON reader takes."""
    key = f"{scene_seed} {place.turn} {place.slot} {who} {attempt}"
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) >> 1
