"""Runs Kimodo's command for a request, unless the library already has the result."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.base.errors import BadInput, Missing
from core.base.files import data_dir
from core.base.progress import Progress
from core.motion.capture.importing import read_motion
from core.motion.capture.kimodo_request import Order
from core.motion.capture.library import Kept, free_name, keep_motion, kept_motions, name_from
from core.motion.capture.search_words import action_words

COMMAND = "kimodo_gen"
POLL_S = 0.5
SHOWN_LINES = 8
NAME_WORDS = 3
HOW_TO_INSTALL = f"""Ordering a motion needs NVIDIA's Kimodo, and its command {COMMAND} was not found.
In a Python environment of its own, with PyTorch: pip install git+https://github.com/nv-tlabs/kimodo.git
Then run `hf auth login` with an account that has access to meta-llama/Meta-Llama-3-8B-Instruct, and put
{COMMAND} on the PATH or its full path in DIRECTOR_KIMODO. It needs about 17 GB of GPU memory, or 3 GB with
TEXT_ENCODER_DEVICE=cpu. `director motions import` takes a .npz that was generated on another machine."""


def fulfil(order: Order, name: str | None = None) -> Generator[Progress, None, tuple[Kept, bool]]:
    """The order's motion in the library, and whether Kimodo ran for it now."""
    folder = data_dir("motions", "orders")
    folder.mkdir(parents=True, exist_ok=True)
    # One at a time: two would not fit on a GPU, and the second may be the same order.
    lock = FileLock(folder / ".lock")
    while not lock.is_locked:
        try:
            lock.acquire(POLL_S)
        except Timeout:
            yield Progress("order", "Waiting for another order to finish")
    try:
        if kept := next((each for each in kept_motions().values() if each.order == order.key), None):
            return kept, False
        name = free_name(name) if name else None
        made = folder / f"{order.key}.npz"
        if runs := not made.exists():
            yield from _generate(order, made)
        try:
            motion, _ = read_motion(made)
        except BadInput as error:
            raise Missing(f"Kimodo's result can't be used; delete it to order again. {error}") from None
        name = name or name_from(" ".join(action_words(order.prompt)[:NAME_WORDS]))
        return keep_motion(motion, name, order.prompt, "Kimodo", order.key), runs
    finally:
        lock.release()


def _generate(order: Order, target: Path) -> Generator[Progress, None, None]:
    constraints = order.constraints
    if not (command := shutil.which(Path(os.environ.get("DIRECTOR_KIMODO") or COMMAND).expanduser())):
        raise Missing(HOW_TO_INSTALL)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        result, limits, log = (Path(scratch, name) for name in ("motion.npz", "constraints.json", "log"))
        arguments = [order.prompt, "--duration", " ".join(map(str, order.seconds))]
        arguments += ["--seed", str(order.seed), "--output", str(result.with_suffix(""))]
        if constraints:
            limits.write_text(json.dumps(constraints), encoding="utf-8")
            arguments += ["--constraints", str(limits)]
        with log.open("wb") as output:
            process = subprocess.Popen(
                [command, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            began = time.monotonic()
            while process.poll() is None:
                minutes = int((time.monotonic() - began) / 60)
                yield Progress("order", "Kimodo is generating" + f", for {minutes} min now" * bool(minutes))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_S)
        finally:
            process.kill()
            process.wait()
        if process.returncode or not result.is_file():
            said = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-SHOWN_LINES:]
            ending = f"{COMMAND} ended with status {process.returncode} and no motion. Its last words:"
            raise Missing("\n".join([ending, *(line[:300] for line in said)]))
        result.replace(target)
