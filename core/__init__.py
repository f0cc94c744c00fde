"""The headless director: scenes, models, programs, bodies, motion and checks.

The names below are the public API. Each is imported when first used, so that a worker process or
`director --help` pays for none of them.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.base.errors import DirectorError
    from core.base.progress import finish
    from core.production import Production
    from core.scene.record.cast import Casting, Character
    from core.scene.record.scene import Scene, Turn
    from core.scene.record.take import Take

__all__ = ["Casting", "Character", "DirectorError", "Production", "Scene", "Take", "Turn", "finish"]

_HOMES = {
    "Casting": "core.scene.record.cast",
    "Character": "core.scene.record.cast",
    "DirectorError": "core.base.errors",
    "Production": "core.production",
    "Scene": "core.scene.record.scene",
    "Take": "core.scene.record.take",
    "Turn": "core.scene.record.scene",
    "finish": "core.base.progress",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
