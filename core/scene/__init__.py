"""The record, the cast, staging and the scene file."""
