"""Garments and shoes, and how loose cloth moves."""
