"""Helpers that know nothing about scenes: errors, files, progress, jobs and worker processes."""
