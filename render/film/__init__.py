"""Exports a scene as a film, subtitles, a storyboard or a screenplay."""
