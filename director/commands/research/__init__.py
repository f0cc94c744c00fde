"""The commands for research: the animator lab, neurons and the study."""
