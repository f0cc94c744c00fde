"""Finds Blender, as the bpy module or as an installed program, and runs one job in it."""

import errno
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from core.base.errors import Missing, WorkerDied, stop_if
from render.export.target import is_full

SCRIPT = Path(__file__).with_name("blender_script.py")
CHOICE = "DIRECTOR_BLENDER"
"""The environment variable that names a Blender program, which is then used even if bpy is installed."""
MACOS_PROGRAM = "/Applications/Blender.app/Contents/MacOS/Blender"
LIBRARIES = "libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1"
POLL_S = 0.05


def command() -> list[str]:
    """What runs the script, up to the job's path. Raises `Missing` if there is no Blender."""
    chosen = os.environ.get(CHOICE)
    if not chosen and find_spec("bpy"):
        # -P keeps the script's folder off sys.path.
        return [sys.executable, "-P", str(SCRIPT), "--"]
    program = shutil.which(chosen) if chosen else shutil.which("blender") or shutil.which(MACOS_PROGRAM)
    if program:
        options = "--background", "--factory-startup", "--python-exit-code", "1"
        return [program, *options, "--python", str(SCRIPT), "--"]
    if chosen:
        raise Missing(f"{CHOICE} is {chosen!r}, which is no program. Set it to Blender's path, or unset it.")
    raise Missing(
        "This needs Blender, and neither the bpy module nor a `blender` program is here. Install Blender "
        f"3.4 or later, and put it on PATH or set {CHOICE} to its path. A .glb or .bvh needs no Blender."
    )


def run(job: Path, result: Path, cancel: threading.Event | None) -> None:
    """Do a job, which must leave `result`."""
    with _started(job) as process:
        while process.poll() is None:
            stop_if(cancel)
            time.sleep(POLL_S)
    if process.returncode or not result.exists():
        raise _failure(process.returncode, job)


def results(job: Path, files: Sequence[Path], cancel: threading.Event | None) -> Iterator[Path]:
    """Do a job, and give each of these files as it appears."""
    with _started(job) as process:
        for file in files:
            stop_if(cancel)
            while process.poll() is None and not file.exists():
                stop_if(cancel)
                time.sleep(POLL_S)
            if not file.exists():
                raise _failure(process.returncode, job)
            yield file


@contextmanager
def _started(job: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Blender's chatter goes to a log beside the job."""
    with job.with_suffix(".log").open("wb") as output:
        # The script ends when its standard input closes, which it does when this process dies.
        process = subprocess.Popen(
            [*command(), str(job)],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
            # Blender makes a temporary folder of its own, which it would leave behind.
            env={**os.environ, "TMPDIR": str(job.parent)},
        )
    with process:
        try:
            yield process
        finally:
            process.kill()


def _failure(status: int, job: Path) -> Exception:
    log = job.with_suffix(".log").read_text(errors="replace")
    if "No space left on device" in log or is_full(job.parent):
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    causes = [line for line in lines if re.match(r"\w+Error: ", line)] or lines or [f"status {status}"]
    cause = "it was killed, perhaps for lack of memory" if status == -9 else causes[-1][:300]
    if "cannot open shared object file" in cause:
        return Missing(
            f"Blender lacks a library ({cause}). On Debian or Ubuntu: sudo apt-get install {LIBRARIES}"
        )
    if "No module named 'numpy'" in cause:
        return Missing("This Blender has no NumPy. On Debian or Ubuntu: sudo apt-get install python3-numpy")
    return WorkerDied(f"Blender stopped ({cause}).")
