"""Scores animators and the planner on held-out prompts."""
