"""The `doctor` command, which reports what works on this machine and how to fix the rest."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec

from core.base.errors import DirectorError, Missing
from director.commands.collisions import find_collision
from director.commands.common.options import Debug, Json, Model, Profile
from director.commands.common.terminal import can_ask, print_json, say, table

LIBRARIES = (
    "anny",
    "llguidance",
    "mcp",
    "outlines",
    "pygltflib",
    "pyrender",
    "textual",
    "torch",
    "transformers",
)
LEAST_MEMORY_GB = 4.0
FIRST_RUN_DISK_GB = 1.0
"""For Anny's cache; a model's download checks its own."""
BLENDER_WAIT_S, FFMPEG_WAIT_S = 120, 30


def doctor(profile: Profile = None, model: Model = None, as_json: Json = False, debug: Debug = False) -> int:
    """Say what works here, and how to mend the rest."""
    # The other checks import our packages, so they can't be run while those are in doubt.
    if collision := find_collision():
        raise Missing(collision)
    from core.models.default_model import choose_model

    speaker = choose_model(profile, model, can_ask=can_ask()).profile.speaker
    probes: dict[str, Callable[[], str]] = {
        "libraries": _libraries,
        "memory": _memory,
        "cache": _cache,
        "bodies": _bodies,
        "default": _default,
        "model": lambda: _model(speaker),
        "pictures": _pictures,
        "blender": _blender,
        "film": _film,
        "voices": _voices,
    }
    found = {name: _tried(probe) for name, probe in probes.items()}
    all_well = all(ok for ok, _ in found.values())
    if as_json:
        checks = {name: {"ok": ok, "detail": detail} for name, (ok, detail) in found.items()}
        print_json({"ok": all_well, "checks": checks})
    else:
        say(table([("✓ ok" if ok else "✗ MEND", name, detail) for name, (ok, detail) in found.items()]))
    return 0 if all_well else Missing.exit_status


def _tried(probe: Callable[[], str]) -> tuple[bool, str]:
    try:
        return True, probe()
    except (DirectorError, OSError, ImportError, subprocess.TimeoutExpired) as error:
        return False, str(error)


def _libraries() -> str:
    if absent := [name for name in LIBRARIES if not find_spec(name)]:
        raise Missing(
            f"Not installed: {', '.join(absent)}. "
            "In director's folder, run `pipx install --force .` or `make setup`."
        )
    return f"All are installed, on Python {sys.version.split()[0]}."


def _memory() -> str:
    import psutil

    from core.base.resources import GB

    memory = psutil.virtual_memory()
    text = f"{memory.available / GB:.1f} GB free of {memory.total / GB:.1f}."
    if memory.available / GB < LEAST_MEMORY_GB:
        raise Missing(f"{text} The first run needs about {LEAST_MEMORY_GB:g} GB: close other programs.")
    return text


def _cache() -> str:
    from core.base.files import cache_dir

    try:
        tempfile.TemporaryFile(dir=cache_dir()).close()
    except OSError as error:
        raise Missing(f"It can't be written ({error}). Set DIRECTOR_CACHE to a folder that can.") from error
    return f"{cache_dir()}; it can be deleted at any time."


def _bodies() -> str:
    from core.base.files import cache_dir
    from core.base.resources import require_disk
    from core.body.anatomy import is_built
    from core.body.lookbook import looks

    if all(is_built(look.proportions) for look in looks().values()):
        return "Built."
    require_disk(FIRST_RUN_DISK_GB, cache_dir(), "Building the bodies")
    return "Not built yet. Their first use takes about two minutes; `director looks` does it now."


def _default() -> str:
    from core.models.default_model import choose_model
    from core.models.weights.profiles import VARIABLE

    choice = choose_model(can_ask=True)
    found = f"New scenes use {choice.profile.name}: {choice.why or f'{VARIABLE} names it.'}"
    if choice.offers_large:
        return f"{found} The first new scene at a terminal offers it."
    if (unattended := choose_model().profile) != choice.profile:
        return f"{found} Until it is downloaded, those made with no terminal use {unattended.name}."
    return found


def _model(speaker: str) -> str:
    from pathlib import Path

    from core.models.weights.hub import is_downloaded

    if is_downloaded(speaker):
        return f"{speaker} is on disk, and works offline."
    if Path(speaker).is_absolute():
        raise Missing(f"{speaker} is not a folder with a config.json and .safetensors weights.")
    return f"{speaker} is not downloaded yet. Its first use needs the network."


def _pictures() -> str:
    from render import Studio

    with Studio() as studio:
        studio.prepare()
    return "OpenGL draws offscreen."


def _blender() -> str:
    from render.export.blender_process import command

    program = command()[0]
    trial = [program, "-P", "-c", "import bpy"] if program == sys.executable else [program, "--version"]
    done = subprocess.run(trial, capture_output=True, text=True, errors="replace", timeout=BLENDER_WAIT_S)
    # bpy may crash as it exits, which does no harm.
    if done.returncode > 0:
        cause = "".join(done.stderr.strip().splitlines()[-1:])
        raise Missing(
            f"Blender does not start ({cause}). On Debian or Ubuntu: "
            "sudo apt-get install libgl1 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6"
        )
    return "It starts: .blend, .fbx and `check --blender` work."


def _film() -> str:
    from render.film.encoding import ffmpeg

    program = ffmpeg()
    done = subprocess.run(
        [program, "-encoders"], capture_output=True, text=True, errors="replace", timeout=FFMPEG_WAIT_S
    )
    if absent := [name for name in ("libx264", "aac", "gif") if f" {name} " not in done.stdout]:
        raise Missing(
            f"{program} can't write {', '.join(absent)}. Set IMAGEIO_FFMPEG_EXE to an ffmpeg that can."
        )
    return "ffmpeg starts: .mp4 and .gif work."


def _voices() -> str:
    """They are optional, so their absence is nothing to mend."""
    from render.voices.shelf import MODELS, why_silent

    if why := why_silent(MODELS.values()):
        return f"Optional; without them a film's lines are silent, with subtitles. {why}"
    return f"Piper is installed, and {', '.join(MODELS)} are on disk."
