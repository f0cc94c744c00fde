"""Containers, switches, and the places other than a table where a thing can be left."""
