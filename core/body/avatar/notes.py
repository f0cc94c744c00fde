"""What a person is told as they cast their own character: how it was read, its gaps, and its licence."""

from core.base.mesh_files.gltf_packing import missing_textures
from core.body.avatar import vrm
from core.body.avatar.loading import RiggedModel, load_avatar
from core.body.look import Avatar

_DEEDS = {
    "speaks": ("jawOpen",),
    "blinks": ("eyeBlink",),
    "shows feeling": ("mouthSmile", "brow", "mouthFrown"),
}
MOST_NAMED = 6


def describe(avatar: Avatar) -> list[str]:
    rigged = load_avatar(avatar)
    model, size = rigged.model, f"It is {rigged.height_m:.2f} m tall"
    if rigged.unit != "metres" and not avatar.height_m:
        guess = f"taking its units for {rigged.unit}" if rigged.unit else "since its units are no usual ones"
        size += f", {guess}; height_m in a look file changes that"
    notes = [f"{size}. Its bones were found by {rigged.bones.source}. {_face(rigged)}"]
    if missing := missing_textures(model.json):
        notes.append(f"These textures are not in its folder, or can't be read: {_some(missing)}.")
    if loose := [model.names[each.node] for each in model.surfaces if each not in rigged.surfaces]:
        notes.append(f"These meshes are attached to none of its bones, and are left out: {_some(loose)}.")
    return [*notes, *filter(None, [vrm.licence(model.json)])]


def _face(rigged: RiggedModel) -> str:
    does = [
        deed for deed, stems in _DEEDS.items() if any(each.startswith(stems) for each in rigged.face.shown)
    ]
    if "speaks" not in does and "jaw" in rigged.bones.roles:
        does.insert(0, "speaks with its jaw bone")
    cure = "[shapes] in a look file can name its shapes."
    if not does:
        return f"Its face will not move: no jaw bone and no known face shape was found. {cure}"
    said = f"Its face {' and '.join(filter(None, [', '.join(does[:-1]), does[-1]]))}"
    return (
        f"{said}."
        if does[0].startswith("speaks")
        else f"{said}, but its mouth will not move as it speaks. {cure}"
    )


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(name[:60] for name in names))
    return ", ".join(names[:MOST_NAMED]) + (
        f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
    )
