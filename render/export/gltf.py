"""glTF, binary or as text: a whole scene with one animation, or one character with a clip for each move."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from render.avatars.drive import rigged
from render.export.gltf_avatar import AvatarCopy
from render.export.gltf_data import Document, Timeline
from render.export.gltf_person import Person
from render.export.gltf_stage import add_stage
from render.export.move_keys import Keys, as_clips, continuous
from render.export.reel import Reel, Role, Stretch, as_first_seen, in_costume
from render.export.stage_tracks import ASPECT, stagecraft


def write(reel: Reel, drafts: Sequence[Path], cancel: threading.Event | None) -> None:
    with Document(drafts[0].parent) as document:
        timeline = Timeline(document, reel.fps, reel.roles[0].cuts)
        for role in in_costume(reel).roles:
            for stretch, keys in add_role(document, role, cancel):
                timeline.key_all(keys, stretch.first, reel.frames)
        add_stage(document, timeline, stagecraft(reel, ASPECT, cancel), ASPECT, reel.fps)
        document.save(drafts[0])


def write_character(
    role: Role, clips: Mapping[int, str], draft: Path, root_motion: bool, cancel: threading.Event | None
) -> None:
    """`clips` names the moves to write, by their numbers from 0."""
    with Document(draft.parent) as document:
        moves = add_role(document, as_first_seen(role), cancel, alone=True, root_motion=root_motion)
        for name, keys in as_clips(moves, clips):
            Timeline(document, role.opening.fps, name=name).key_all(keys)
        document.save(draft)


def add_role(
    document: Document,
    role: Role,
    cancel: threading.Event | None,
    alone: bool = False,
    root_motion: bool = True,
    hidden_scale: float = 0.0,
) -> Iterator[tuple[Stretch, Keys]]:
    """Put someone in the scene, and give their keys a move at a time. Someone `alone` is never hidden."""
    figure: AvatarCopy | Person = (
        AvatarCopy(document, rigged(role.body), role.name)
        if role.body.look.avatar
        else Person(document, role, alone)
    )
    document.gltf.scenes[0].nodes += figure.tops
    hides = not (alone or role.present.all())

    def keys(stretch: Stretch) -> Keys:
        scale = figure.scale * np.maximum(stretch.present, hidden_scale)
        shown = {(figure.root, "scale"): np.outer(scale, np.ones(3))} if hides else {}
        return figure.keys(stretch, root_motion) | shown

    return continuous((each, keys(each)) for each in role.stretches(cancel))
