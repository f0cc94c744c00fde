"""The `director` command. It starts without importing `core`, so it can report a package of the same name."""

import json
import sys
from collections.abc import Sequence

from director.commands.collisions import find_collision

SOMETHING_MISSING = 3
"""The exit status of `core.base.errors.Missing`."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        from director.commands.cli import run
    except Exception:
        if not (collision := find_collision()):
            raise
        print(f"director: {collision}", file=sys.stderr)
        if "--json" in arguments:
            print(json.dumps({"ok": False, "error": collision, "exit_status": SOMETHING_MISSING}))
        return SOMETHING_MISSING
    return run(arguments)
