"""The models and adapters on disk, and their download."""
