"""Every random choice follows from the scene's seed, so that the order of work changes no result."""

import hashlib

from core.scene.record.take import Place


def move_seed(scene_seed: int, place: Place, who: str, attempt: int) -> int:
    return derived_seed(scene_seed, place.turn, place.slot, who, attempt)


def derived_seed(*parts: object) -> int:
    """31 bits, which every generator and every JSON reader takes."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, parts)).encode()).digest()[:4]) >> 1
