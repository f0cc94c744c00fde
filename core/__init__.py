"""The headless director: scenes, models, programs, bodies, motion and checks.

The names below are the public API. Each is imported when first used, so that a worker process or
`director --help` pays for none of them.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.errors import DirectorError
    from core.production import Production
    from core.scene.cast import Casting, Character
    from core.scene.events import finish
    from core.scene.scene import Scene, Turn
    from core.scene.take import Take

__all__ = ["Casting", "Character", "DirectorError", "Production", "Scene", "Take", "Turn", "finish"]

_HOMES = {
    "Casting": "core.scene.cast",
    "Character": "core.scene.cast",
    "DirectorError": "core.errors",
    "Production": "core.production",
    "Scene": "core.scene.scene",
    "Take": "core.scene.take",
    "Turn": "core.scene.scene",
    "finish": "core.scene.events",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
