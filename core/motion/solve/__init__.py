"""The solver passes, which turn goal tracks into joint rotations."""
