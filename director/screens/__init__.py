"""The screens that open over the desk."""
