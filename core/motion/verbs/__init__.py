"""The writers that turn each verb into goal tracks, with one folder for each family of verbs."""
