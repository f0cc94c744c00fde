"""The director's camera: which shots cover each move, and where the camera stands for them."""

from render.shots.planner import plan_shots
from render.shots.shot import Shot

__all__ = ["Shot", "plan_shots"]
