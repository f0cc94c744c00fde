"""Runs a language model inside the worker process: loading, decoding, scoring and pushes."""
