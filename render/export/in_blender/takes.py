"""Makes a lone character ready for an engine: at rest on frame 0, and with one FBX take for each clip."""

import bpy

ARMATURE = "Armature"
"""Unreal makes a bone of an armature's object, unless it has this name."""


def rest_between_clips() -> None:
    """An FBX's model is saved in the pose of the current frame."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            for strip in track.strips:
                strip.extrapolation = "NOTHING"


def one_take_a_clip(name: str) -> None:
    """The exporter makes a take of every strip of every object, and mutes the other objects meanwhile.

    So only one object keeps its strips. The others follow copies of themselves that are not exported.
    """
    things = bpy.context.scene.objects
    moving = [each for each in things if each.animation_data and each.animation_data.nla_tracks]
    for thing in sorted(moving, key=lambda each: each.type != "ARMATURE")[1:]:
        leader = thing.copy()
        thing.animation_data_clear()
        thing.constraints.new("COPY_TRANSFORMS").target = leader
        for bone in thing.pose.bones if thing.pose else ():
            follow = bone.constraints.new("COPY_TRANSFORMS")
            follow.target, follow.subtarget = leader, bone.name
    if armature := next((each for each in things if each.type == "ARMATURE" and each.name == name), None):
        armature.name = ARMATURE
