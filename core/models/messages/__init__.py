"""The values that pass between the main process and the model worker."""
