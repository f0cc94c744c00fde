"""Rendering and export: the meshes of people and sets, frames, films, contact sheets and 3D files."""

from core.base.mesh_files.converters import offer_converter
from render.camera import View
from render.film.footage import Filming, Footage
from render.film.side_by_side import Half
from render.shots import Shot, plan_shots
from render.studio import Studio

__all__ = ["Filming", "Footage", "Half", "Shot", "Studio", "View", "plan_shots"]

offer_converter(".fbx", "render.avatars.fbx:to_glb")
