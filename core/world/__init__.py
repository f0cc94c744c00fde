"""The values that motion, checks, scenes and rendering share: sets, things, moves, clips and speech."""
