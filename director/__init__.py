"""What a person touches: the desk and the commands."""
