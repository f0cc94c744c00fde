"""Personas, their catalogs, and the pushes that they stand for."""
