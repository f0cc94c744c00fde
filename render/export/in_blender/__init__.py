"""What runs inside Blender.

An installed Blender has its own Python, so this imports only bpy, NumPy and the standard library, and
keeps to what Blender 3.4 to 5 have in common.
"""
