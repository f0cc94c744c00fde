"""Frames and sound into an .mp4 or a .gif, through ffmpeg. No frame is kept once it has been sent.

ffmpeg writes in a scratch folder. It outlives a killed director for a moment, and must leave nothing behind.
"""

import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from core.base.errors import Cancel, Missing, stop_if
from core.base.files import scratch_folder
from render.camera import Size
from render.sound.sampling import RATE

POLL_S = 0.05
GIF_FPS = 12
H264 = (
    # Players guess at colours unless they are told.
    *("-vf", "scale=out_color_matrix=bt709,format=yuv420p,setparams=color_primaries=bt709:color_trc=bt709"),
    *("-colorspace", "bt709", "-c:v", "libx264", "-preset", "veryfast", "-crf", "18"),
    *("-movflags", "+faststart"),
)
AAC = ("-c:a", "aac", "-ar", "48000", "-b:a", "96k")
LOSSLESS = ("-c:v", "libx264rgb", "-preset", "ultrafast", "-qp", "0")
PALETTE = "palettegen=stats_mode=full"
# An ordered dither stays put from frame to frame, so only what moves is stored again.
DITHER = "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"


def ffmpeg() -> str:
    """The program, or `Missing`."""
    try:
        from imageio_ffmpeg import get_ffmpeg_exe

        return get_ffmpeg_exe()
    except (ImportError, RuntimeError) as error:
        raise Missing(
            "Film needs ffmpeg. Run `pip install imageio-ffmpeg`, or set IMAGEIO_FFMPEG_EXE to the program."
        ) from error


def write_mp4(
    frames: Iterable[np.ndarray], size: Size, fps: float, sound: Path | None, file: Path, cancel: Cancel
) -> None:
    """`sound` holds 16-bit samples at `RATE`."""
    heard = ("-f", "s16le", "-ar", str(RATE), "-i", _named(sound), *AAC) if sound else ()
    with scratch_folder() as folder:
        _run([*_piped(size, fps), *heard, *H264, "-f", "mp4", _named(folder / "film")], cancel, frames)
        shutil.copyfile(folder / "film", file)


def write_gif(frames: Iterable[np.ndarray], size: Size, fps: float, file: Path, cancel: Cancel) -> None:
    """The palette comes from every frame, so they wait for it on disk."""
    with scratch_folder() as folder:
        reel, palette = _named(folder / "reel.nut"), _named(folder / "palette.nut")
        _run([*_piped(size, fps), *LOSSLESS, reel], cancel, frames)
        _run(["-i", reel, "-vf", PALETTE, "-c:v", "png", palette], cancel)
        _run(["-i", reel, "-i", palette, "-lavfi", DITHER, "-f", "gif", _named(folder / "film")], cancel)
        shutil.copyfile(folder / "film", file)


def _named(file: Path) -> str:
    """Or a name with a colon in it would be taken for an address."""
    return f"file:{file.absolute()}"


def _piped(size: Size, fps: float) -> list[str]:
    return [
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-s",
        "{}x{}".format(*size),
        "-r",
        f"{fps:g}",
        "-i",
        "pipe:",
    ]


def _run(arguments: Sequence[str], cancel: Cancel, frames: Iterable[np.ndarray] = ()) -> None:
    """However it ends, the process is gone."""
    command = [ffmpeg(), "-nostdin", "-y", "-loglevel", "error", *arguments]
    with tempfile.TemporaryFile() as log:
        try:
            # Its own group keeps ctrl+c away.
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, process_group=0
            )
        except OSError as error:
            raise Missing(f"ffmpeg does not start ({command[0]}: {error.strerror}).") from error
        assert process.stdin
        try:
            with suppress(BrokenPipeError):
                for frame in frames:
                    stop_if(cancel)
                    process.stdin.write(frame.tobytes())
                process.stdin.close()
            while process.poll() is None:
                stop_if(cancel)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_S)
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()
        log.seek(0)
        said = log.read().decode(errors="replace").strip()
    # Some versions report a failed write, and then exit as if all were well.
    if "No space left" in said:
        folder = tempfile.gettempdir()
        raise Missing(f"The film can't be made in {folder}: the disk is full. Free some space and try again.")
    if process.returncode:
        status = process.returncode
        ending = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise Missing(f"ffmpeg stopped ({''.join(said.splitlines()[:1])[:300] or ending}).")
