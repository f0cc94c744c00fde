"""Sitting, lying and getting up, on the floor and on furniture."""
