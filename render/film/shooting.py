"""Writes `Footage` to each kind of file that is watched or read, such as a film or a storyboard."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from core.base.errors import BadInput, Cancel, stop_if
from core.base.files import scratch_folder
from core.base.progress import OnProgress, Progress
from core.world.move import EXTENSIONS
from core.world.performance import Performance
from render.camera import Size, View
from render.export.target import drafting, explaining
from render.film import encoding, lettering
from render.film.cues import Cue, cues_of, printable, srt_blocks
from render.film.footage import Exported, Filming, Footage, Warn
from render.film.parallel_frames import FrameSource, painters_for, relay
from render.film.screenplay import paragraphs
from render.film.subtitles import subtitled
from render.film.transitions import is_dissolving, with_transitions
from render.shots import plan_shots
from render.sound.soundtrack import Soundtrack
from render.storyboard.sheet import PANEL, sheet
from render.voices.dubbing import Dubbing
from render.voices.shelf import why_silent
from render.voices.voice import Voice

SIZES = {".mp4": (640, 360), ".gif": (480, 270), ".png": (1280, 720)}
REPORT_EVERY = 8
"""In frames."""


class Shoot:
    """One export. It holds a few moves and one frame at a time, however long the footage is."""

    def __init__(
        self,
        studio: FrameSource,
        footage: Footage,
        filming: Filming,
        on_progress: OnProgress,
        warn: Warn,
        cancel: Cancel,
    ) -> None:
        self._studio, self._footage, self._filming = studio, footage, filming
        self._on_progress, self._warn, self._cancel = on_progress, warn, cancel
        self._frames, self._fps, self._speakers = 0, footage.performances[0].fps, dict[str, None]()
        self._lacking = dict.fromkeys(lettering.lacking("".join(footage.names.values())))
        for move in footage.performances:
            stop_if(cancel)
            if move.fps != self._fps:
                raise BadInput(f"Moves at {self._fps} and {move.fps} frames a second can't go in one file.")
            self._frames += move.frames
            self._lacking |= dict.fromkeys(
                lettering.lacking("".join(printable(each.speech.line) for each in move.alongside))
            )
            if move.speech and move.speech.line:
                self._speakers[move.who] = None
                self._lacking |= dict.fromkeys(lettering.lacking(printable(move.speech.line)))
        self._dubbing: Dubbing | None = None

    def write(self, file: Path, force: bool) -> Exported:
        suffix, filming = file.suffix.lower(), self._filming
        is_still = suffix == ".png" and filming.is_still
        if self._lacking and suffix in (*SIZES, ".pdf") and not is_still:
            letters = "".join(self._lacking)[:12]
            self._warn(f"No font here has {letters}, so boxes are drawn. Noto's fonts have most alphabets.")
        with ExitStack() as stack:
            if suffix in (".mp4", ".srt", ".png", ".pdf"):
                with explaining("The voices can't be recorded"):
                    self._dub(suffix, stack)
            size = filming.size or SIZES.get(suffix, PANEL)
            (draft,) = stack.enter_context(drafting([file], force))
            if suffix == ".srt":
                self._text(srt_blocks(self._footage.performances), draft)
                if not self._speakers:
                    self._warn("Nobody speaks, so there are no subtitles.")
            elif suffix == ".fountain":
                self._text((f"{each}\n\n" for each in paragraphs(self._footage)), draft)
            elif is_still:
                Image.fromarray(self._still(size)).save(draft, "PNG")
            elif suffix == ".png":
                told = self._on_progress, self._warn, self._cancel
                draw = partial(self._studio.frames, cancel=self._cancel)
                sheet(draw, self._footage, filming.size or PANEL, *told).save(draft, "PNG")
            elif suffix == ".pdf":
                self._pdf(draft)
            else:
                self._film(size, draft, stack)
            stop_if(self._cancel)
        return Exported([file], self._frames / self._fps)

    def _dub(self, suffix: str, stack: ExitStack) -> None:
        """Subtitles and a storyboard are timed as the film is, so they need the voices too."""
        footage = self._footage
        if self._filming.silent or not self._speakers:
            return
        clips = (each for move in footage.performances for each in move.clips.items())
        looks = footage.looks or {who: clip.body.look for who, clip in clips}
        chosen = {who: Voice.parse(text) for who, text in footage.voices.items()}
        dubbing = stack.enter_context(closing(Dubbing(footage.performances, looks, chosen, self._cancel)))
        if why := why_silent(dubbing.models()):
            if suffix not in (".png", ".pdf"):
                silence = (
                    "The lines are silent, with subtitles." if suffix == ".mp4" else "Timed with no voices."
                )
                self._warn(f"{silence} {why}")
            return
        self._frames = dubbing.record(self._on_progress, self._warn)
        dubbing.close()
        self._dubbing, self._footage = dubbing, replace(footage, performances=dubbing.moves)

    def _mixed(self, stack: ExitStack) -> Path | None:
        """A file of the film's samples, unless it has no sound."""
        moves, effects = self._footage.performances, self._filming.effects and not self._filming.silent
        if not (effects or self._dubbing):
            return None
        file = stack.enter_context(scratch_folder()) / "sound"
        with explaining("The sound can't be mixed"), file.open("wb") as stream:
            soundtrack = Soundtrack(effects)
            for number, move in enumerate(moves):
                stop_if(self._cancel)
                self._on_progress(Progress("export", "Mixing the sound", number / len(moves)))
                voices = self._dubbing.voices(number) if self._dubbing else ()
                stream.write(soundtrack.mix(move, voices, number == len(moves) - 1).astype("<i2").tobytes())
        return file

    def _pdf(self, draft: Path) -> None:
        from render.storyboard import pdf

        draw, size = partial(self._studio.frames, cancel=self._cancel), self._filming.size or pdf.PANEL
        pdf.write_pdf(draw, self._footage, size, draft, self._on_progress, self._cancel)

    def _text(self, pieces: Iterable[str], draft: Path) -> None:
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            for piece in pieces:
                stop_if(self._cancel)
                stream.write(piece)

    def _film(self, size: Size, draft: Path, stack: ExitStack) -> None:
        is_gif = draft.suffix.lower() == ".gif"
        step = max(round(self._fps / encoding.GIF_FPS), 1) if is_gif else 1
        wanted = range(0, self._frames, step)
        sound = None if is_gif else self._mixed(stack)
        with closing(self._pictures(wanted, size)) as pictures:
            frames = self._subtitled(pictures, wanted)
            if is_gif:
                encoding.write_gif(frames, size, self._fps / step, draft, self._cancel)
            else:
                encoding.write_mp4(frames, size, self._fps, sound, draft, self._cancel)

    def _still(self, size: Size) -> np.ndarray:
        at_s, seconds = self._filming.at_s, self._frames / self._fps
        if at_s is not None and at_s > seconds:
            raise BadInput(f"There is no moment at {at_s:g} s: this lasts {seconds:.1f} s.")
        frame = self._footage.performances[0].frames // 2 if at_s is None else round(at_s * self._fps)
        frame = min(frame, self._frames - 1)
        self._on_progress(Progress("export", f"Drawing the moment at {frame / self._fps:.1f} s"))
        *_, (move, (own,)) = _shares(self._footage.performances, range(frame, frame + 1))
        # A dissolve needs the last frame before the cut as well.
        first = frame - own - 1 if is_dissolving(move, own) and own < frame else frame
        *_, picture = self._pictures(range(first, frame + 1, max(frame - first, 1)), size)
        return picture

    def _pictures(self, wanted: range, size: Size) -> Generator[np.ndarray, None, None]:
        """With their fades and dissolves."""
        last = None
        with closing(self._drawn(wanted, size)) as drawn:
            for move, frames in _shares(self._footage.performances, wanted):
                outgoing = last
                for frame in frames:
                    yield (last := with_transitions(next(drawn), move, frame, outgoing))

    def _drawn(self, wanted: range, size: Size) -> Generator[np.ndarray, None, None]:
        moves, names = self._footage.performances, self._footage.names
        if self._filming.renderer == "cycles":
            from render.export import cycles

            yield from cycles.frames(moves, names, wanted, size, self._cancel)
            return
        bodies, planned = (
            [each.body for each in moves[0].clips.values()],
            plan_shots(moves, size[0] / size[1]),
        )
        with relay(self._studio, painters_for(len(wanted)), bodies, self._cancel) as draw:
            for (move, frames), shots in zip(_shares(moves, wanted), planned, strict=False):
                stop_if(self._cancel)
                yield from draw(move, frames, size, View(shots=shots))

    def _subtitled(self, pictures: Iterator[np.ndarray], wanted: range) -> Iterator[np.ndarray]:
        """A subtitle names its speaker if there are no voices, or if they are unseen or one of two."""
        done, every = 0, 1 if self._filming.renderer == "cycles" else REPORT_EVERY
        for move, frames in _shares(self._footage.performances, wanted):
            cues, is_named = cues_of(move), not self._dubbing and len(move.clips) > 1
            subtitles = [(cue, self._named(cue, is_named or bool(move.alongside))) for cue in cues]
            for frame in frames:
                if done % every == 0:
                    self._on_progress(Progress("export", "Shooting the film", done / len(wanted)))
                picture, done = next(pictures), done + 1
                shown = [(cue.rows, name) for cue, name in subtitles if cue.first <= frame < cue.end]
                yield subtitled(picture, *shown[0], *shown[1:]) if shown else picture

    def _named(self, cue: Cue, is_named: bool) -> str:
        name = printable(self._footage.names.get(cue.who, ""))
        return f"{name} ({EXTENSIONS[cue.unseen]})" if cue.unseen else name * is_named


def _shares(moves: Sequence[Performance], wanted: range) -> Iterator[tuple[Performance, list[int]]]:
    """Each move up to the last that is wanted, and which of its own frames are."""
    start = 0
    for move in moves:
        if start > wanted[-1]:
            return
        yield move, [frame for frame in range(move.frames) if start + frame in wanted]
        start += move.frames
