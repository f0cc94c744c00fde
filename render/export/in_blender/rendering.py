"""The world, the light on faces, the settings of a render, and the render itself."""

import math
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from render.export.in_blender.keys import CONSTANT, Data, animate, tracks
from render.export.in_blender.stage import placed

SAMPLES, UNDENOISED_SAMPLES = 16, 128
FACE_SPOT_DEG = 80


def make_ready(air: Data, size: list[int]) -> None:
    scene = bpy.context.scene
    _add_world(air)
    _add_face_light(air)
    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data, render.filepath = "CYCLES", True, "//frames/"
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.image_settings.color_mode = "RGB"
    cycles.use_denoising = _can_denoise()
    cycles.denoising_prefilter = "FAST"
    if hasattr(cycles, "denoising_quality"):
        cycles.denoising_quality = "BALANCED"
    cycles.samples = cycles.preview_samples = SAMPLES if cycles.use_denoising else UNDENOISED_SAMPLES
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 4, 2, 1
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.sample_clamp_indirect = 2.0
    # The other views wash out colours that were chosen for the screen.
    scene.view_settings.view_transform = "Standard"


def render_frames(frames: list[int], folder: Path) -> None:
    """As 0.png, 1.png and so on. Each has its name only once it is whole."""
    scene, draft = bpy.context.scene, folder / "draft.png"
    scene.render.filepath = str(draft)
    for number, frame in enumerate(frames):
        scene.frame_set(frame)
        bpy.ops.render.render(write_still=True)
        draft.rename(folder / f"{number}.png")


def _can_denoise() -> bool:
    """Debian's build has no denoiser."""
    return bool(import_module("_cycles").with_openimagedenoise)


def _add_world(air: Data) -> None:
    """The camera sees the sky's own colours; everything else is lit by those of the set's light."""
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    rise, changing = nodes.new("ShaderNodeSeparateXYZ"), []
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], rise.inputs[0])

    def gradient(low: str, high: str, span: tuple[float, float]) -> Any:
        share, mix = nodes.new("ShaderNodeMapRange"), nodes.new("ShaderNodeMixRGB")
        share.inputs[1].default_value, share.inputs[2].default_value = span
        links.new(rise.outputs["Z"], share.inputs[0])
        links.new(share.outputs[0], mix.inputs[0])
        for socket, name in zip(mix.inputs[1:], (low, high), strict=True):
            socket.default_value = (*air[name][0], 1)
            if np.ptp(air[name], axis=0).any():
                changing.extend(tracks(socket.path_from_id("default_value"), air[name], CONSTANT))
        return mix.outputs[0]

    either = nodes.new("ShaderNodeMixRGB")
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Camera Ray"], either.inputs[0])
    links.new(gradient("ground", "sky", (-1, 1)), either.inputs[1])
    links.new(gradient("horizon", "zenith", (-0.2, 0.16)), either.inputs[2])
    links.new(either.outputs[0], next(node for node in nodes if node.type == "BACKGROUND").inputs["Color"])
    animate(world.node_tree, "World", changing)
    for number, node in enumerate(list(nodes)[2:]):
        node.location = -220 * (1 + number % 4), -260 * (number // 4)


def _add_face_light(air: Data) -> None:
    light = bpy.data.lights.new("Face light", "SPOT")
    light.color, light.energy, light.shadow_soft_size = air["face"][0], air["face_power"], 0.4
    light.spot_size, light.spot_blend = math.radians(FACE_SPOT_DEG), 1.0
    lamp = placed(bpy.data.collections["Cameras"], light.name, light, air["places"][0], air["turns"][0])
    moving = tracks("location", air["places"], CONSTANT) + tracks(
        "rotation_quaternion", air["turns"], CONSTANT
    )
    animate(lamp, light.name, moving)
    if np.ptp(air["face"], axis=0).any():
        animate(light, f"{light.name} colour", tracks("color", air["face"], CONSTANT))
