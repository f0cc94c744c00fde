"""The passes for the arms: arm IK, swing, clearance, carrying and fingers."""
