"""One file for each character, with a clip for each move, and a JSON cue sheet that times them."""

import json
import re
import threading
import unicodedata
from collections.abc import Sequence
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from core.base.errors import stop_if
from core.body.skeleton import Array
from core.world.performance import Line, Performance
from render.export.reel import UNNAMED, Reel, Role
from render.export.rig import Y_UP
from render.export.stage_tracks import ASPECT, Angle, stagecraft

FORMAT = 1
"""Of the cue sheet. It goes up if a field is removed or changes its meaning."""
CLIP_LETTERS = 56
Json = dict[str, Any]


def files_for(reel: Reel, file: Path) -> list[Path]:
    """`cafe.Sam.glb` for each role that is ever on stage, and last the cue sheet, `cafe.glb.json`."""
    files, taken = [], set[str]()
    for role in _seen(reel):
        letters = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in role.name)
        stem = "_".join(letters.split()) or UNNAMED
        # Some file systems take names that differ only in case or in how an accent is stored for one.
        candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(each for each in candidates if _folded(each) not in taken)
        taken.add(_folded(name))
        files.append(file.with_name(f"{file.stem}.{name}{file.suffix}"))
    return [*files, file.with_name(f"{file.name}.json")]


def write(
    reel: Reel,
    writer: str,
    files: Sequence[Path],
    drafts: Sequence[Path],
    root_motion: bool,
    cancel: threading.Event | None,
) -> None:
    """Into the drafts of `files_for`. `writer` names the module that has the format's `write_character`."""
    sheet = _cue_sheet(reel, files, root_motion, cancel)
    drafts[-1].write_text(json.dumps(sheet, indent=1, ensure_ascii=False) + "\n", "utf-8", errors="replace")
    for role, draft in zip(_seen(reel), drafts[:-1], strict=True):
        names = {
            number: each["clip"]
            for number, move in enumerate(sheet["moves"])
            for each in move["clips"]
            if each["character"] == role.name
        }
        import_module(writer).write_character(role, names, draft, root_motion, cancel)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()


def _seen(reel: Reel) -> list[Role]:
    return [each for each in reel.roles if each.present.any()]


def _cue_sheet(reel: Reel, files: Sequence[Path], root_motion: bool, cancel: threading.Event | None) -> Json:
    craft, moves, lines = stagecraft(reel, ASPECT, cancel), [], list[Json]()
    for index, (move, cue) in enumerate(zip(reel.moves, craft.cues, strict=True)):
        stop_if(cancel)
        number, start_s = f"{index + 1:0{max(len(str(len(craft.cues))), 2)}}", cue.first / reel.fps
        names = {role.who: role.name for role in reel.roles if role.plays[index]}
        clips = [_clip(move, role, number) for role in reel.roles if role.present[cue.first]]
        times = _times(start_s, cue.end / reel.fps)
        moves.append({"number": index + 1, "character": names[move.who], **times, "clips": clips})
        lines += [{"move": index + 1, **_line(each, names[each.who], start_s)} for each in move.lines]
    return {
        "format": FORMAT,
        "fps": reel.fps,
        "seconds": round(reel.frames / reel.fps, 4),
        "root_motion": root_motion,
        "characters": [
            {"name": role.name, "file": file.name} for role, file in zip(_seen(reel), files[:-1], strict=True)
        ],
        "moves": moves,
        "lines": lines,
        "cuts": [_cut(each, reel.fps) for each in craft.angles],
        "transitions": [
            {"start_s": round(frame / reel.fps, 4), "text": text}
            for cue in craft.cues
            for frame, text in cue.scene_marks
        ],
    }


def _clip(move: Performance, role: Role, number: str) -> Json:
    """Named as `03_sit_gesture`. Engines refuse or rewrite most punctuation in a clip's name."""
    spans = move.spans if role.who == move.who else move.others.get(role.who, ())
    verbs = "_".join(dict.fromkeys(each.verb for each in spans)) or "idle"
    x, y, heading = move.clips[role.who].path[0]
    return {
        "character": role.name,
        "clip": re.sub(r"\W", "_", f"{number}_{verbs}")[:CLIP_LETTERS],
        "position": _point(np.array([x, y, 0])),
        "heading_deg": round((float(np.degrees(heading)) + 180) % 360 - 180, 2),
    }


def _line(line: Line, name: str, start_s: float) -> Json:
    words = [
        {"text": each.text, **_times(start_s + each.start_s, start_s + each.end_s)}
        for each in line.speech.words
    ]
    times = _times(words[0]["start_s"], words[-1]["end_s"])
    return {"character": name, "text": line.speech.line, **times, "unseen": line.unseen, "words": words}


def _cut(angle: Angle, fps: int) -> Json:
    return {
        **_times(angle.first / fps, angle.end / fps),
        "camera": angle.name,
        "shot": angle.shot.kind,
        "position": _point(angle.places[0]),
        "target": _point(angle.targets[0]),
        "fov_deg": round(angle.shot.fov_deg, 2),
    }


def _times(start_s: float, end_s: float) -> Json:
    return {"start_s": round(start_s, 4), "end_s": round(end_s, 4)}


def _point(place: Array) -> list[float]:
    return ((Y_UP @ place).round(4) + 0.0).tolist()
