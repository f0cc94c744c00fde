"""Fits the figures of the living base to a folder of captures."""
