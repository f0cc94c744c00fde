"""Captured and generated motion: imports a file as a body-independent `Motion`, and retargets it."""
