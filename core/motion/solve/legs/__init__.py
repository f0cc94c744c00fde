"""The passes for the legs: gait, foot placement and leg IK."""
