"""A rule-based parser from ordinary English to steps. The entry point is `core.program.english.parse`."""
