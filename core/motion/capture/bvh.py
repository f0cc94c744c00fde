"""Reading Biovision's BVH."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from core.base.errors import BadInput
from core.base.text_files import to_text
from core.body.rotations import about_x, about_y, about_z, apply, length
from core.body.skeleton import Array
from core.motion.capture.recording import Part, Recording, chosen_frames

MAX_JOINTS = 1000
MAX_JOINT_FRAMES = 5_000_000
"""Joints times frames: about half a gigabyte once posed."""
MAX_LINES = 5_000_000
FRAME_TIMES_S = (1 / 2000, 1.0)
LARGEST = 1e9
_ABOUT = {"x": about_x, "y": about_y, "z": about_z}
_WORD = re.compile(r"(?i)(?:root|joint)[ \t]+[^{\n]*|end[ \t]*site[^{\n]*|[{}]|[^\s{}]+")
_MOTION = re.compile(r"(?im)^[ \t]*motion\s+frames\s*:?\s*(\S+)\s+frame\s*time\s*:?\s*(\S+)")


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    channels: list[str] = field(default_factory=list)


def read_bvh(data: bytes, part: Part) -> Recording:
    text = to_text(data)
    if text.count("\n") > MAX_LINES:
        raise BadInput(f"it has over {MAX_LINES:,} lines, which no capture does.")
    if not (opening := re.search(r"(?im)^[ \t]*hierarchy\b", text)):
        raise BadInput("it is no BVH file: it has no HIERARCHY line.")
    if not (motion := _MOTION.search(text, opening.end())):
        raise BadInput("its skeleton is not followed by the lines MOTION, Frames: and Frame Time:.")
    joints = _hierarchy(text, opening.end(), motion.start())
    count, frame_s = (_number(motion[n], _line(text, motion.start(n))) for n in (1, 2))
    if not FRAME_TIMES_S[0] <= frame_s <= FRAME_TIMES_S[1]:
        raise BadInput(f"its Frame Time is {frame_s:g}. It is the seconds between frames, such as 0.0333.")
    lines = enumerate(text[motion.end() :].split("\n"), _line(text, motion.end()))
    rows = [(number, line) for number, line in lines if line.strip()]
    if len(rows) < count:
        raise BadInput(f"it is cut short: it promises {count:,.0f} frames and has {len(rows):,}.")
    frames, fps = chosen_frames(len(rows), 1 / frame_s, part)
    if len(rows[frames]) * len(joints) > MAX_JOINT_FRAMES:
        raise BadInput(
            f"{len(joints)} joints over so many frames would not fit in memory. "
            "`director motions import` takes a part of it with --start and --end."
        )
    width = sum(len(joint.channels) for joint in joints)
    return _posed(joints, np.array([_row(*row, width) for row in rows[frames]]), fps)


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _number(word: str, line: int) -> float:
    try:
        # No list in a BVH has commas, so one can only be a decimal comma.
        if abs(value := float(word.replace(",", "."))) < LARGEST:
            return value
    except ValueError:
        pass
    raise BadInput(f"line {line}: {word[:30]!r} is not a usable number.")


def _row(line: int, text: str, width: int) -> Array:
    if len(words := text.split()) != width:
        raise BadInput(f"line {line} has {len(words)} values, and the skeleton has {width} channels.")
    return np.array([_number(word, line) for word in words])


def _words(text: str, first: int, end: int) -> Iterator[tuple[str, int]]:
    for line, each in enumerate(text[first:end].split("\n"), _line(text, first)):
        yield from ((word, line) for word in _WORD.findall(each))


def _hierarchy(text: str, first: int, end: int) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int] = []
    words, last = _words(text, first, end), ("", _line(text, end))
    for word, line in words:
        kind, *name = word.split(maxsplit=1)
        kind = kind.lower()
        if kind in ("root", "joint") or (kind.startswith("end") and inside):
            parent = inside[-1] if inside else -1
            given = "".join(name).strip() if kind in ("root", "joint") else f"{joints[parent].name} end"
            joints.append(_Joint(given, parent))
            if len(joints) > MAX_JOINTS:
                raise BadInput(f"a skeleton has at most {MAX_JOINTS:,} joints.")
        elif kind == "{" and joints:
            inside.append(len(joints) - 1)
        elif kind == "}" and inside:
            inside.pop()
        elif kind == "offset" and inside:
            joints[inside[-1]].offset = [_number(*next(words, last)) for _ in range(3)]
        elif kind == "channels" and inside:
            for _ in range(int(_number(*next(words, last)))):
                channel, line = next(words, last)
                if not re.fullmatch("[xyz](position|rotation|scale)", channel.lower()):
                    raise BadInput(f"line {line}: {channel[:30]!r} is not a channel such as Xrotation.")
                joints[inside[-1]].channels.append(channel.lower())
        else:
            raise BadInput(f"line {line}: {word[:30]!r} does not belong there in a BVH skeleton.")
    if inside or not joints:
        raise BadInput(f"line {last[1]}: the skeleton is unfinished: a joint or a closing brace is missing.")
    return joints


def _posed(joints: list[_Joint], values: Array, fps: float) -> Recording:
    frames, columns = len(values), iter(values.T)
    offsets = np.array([joint.offset for joint in joints])
    places, turns = np.zeros((frames, len(joints), 3)), np.zeros((frames, len(joints), 3, 3))
    for index, joint in enumerate(joints):
        shift, turn = np.tile(offsets[index], (frames, 1)), np.tile(np.eye(3), (frames, 1, 1))
        for channel, column in zip(joint.channels, columns, strict=False):
            if channel.endswith("position"):
                shift[:, "xyz".index(channel[0])] = column
            elif channel.endswith("rotation"):
                turn = turn @ _ABOUT[channel[0]](np.radians(column))
        # Most writers put the whole offset in a joint's position, and some only its change.
        if joint.parent >= 0 and length(shift).max() < 0.5 * length(offsets[index]):
            shift += offsets[index]
        if joint.parent >= 0:
            above = turns[:, joint.parent]
            shift, turn = places[:, joint.parent] + apply(above, shift), above @ turn
        places[:, index], turns[:, index] = shift, turn
    names, parents = tuple(each.name for each in joints), tuple(each.parent for each in joints)
    return Recording(names, parents, offsets, places, turns, fps)
