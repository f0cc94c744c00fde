"""Surfaces and pictures: dressed figures, frames, contact sheets and exports."""

from render.camera import View
from render.studio import Studio

__all__ = ["Studio", "View"]
