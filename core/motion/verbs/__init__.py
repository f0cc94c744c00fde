"""The writers that turn each verb into goal tracks, with one module for each family of verbs."""
