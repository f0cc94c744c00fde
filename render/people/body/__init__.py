"""The bare body, and the tools for making meshes that fit it."""
