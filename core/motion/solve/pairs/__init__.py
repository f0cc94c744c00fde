"""Full-body IK for two people who touch."""
