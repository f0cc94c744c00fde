#!/bin/sh
# The libraries that OpenGL and Blender need on Linux: installed as root, and otherwise named.
# Neither is fatal. Without them the desk has no pictures, and .blend and .fbx are not offered.
set -eu
[ "$(uname)" = Linux ] && command -v dpkg-query >/dev/null || exit 0

missing=""
for package in libegl1 libgl1 libgl1-mesa-dri libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 fonts-dejavu-core; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

# shellcheck disable=SC2086
if [ "$(id -u)" != 0 ] || ! { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing; }; then
    echo "Pictures and Blender's formats need system libraries. Run: sudo apt-get install$missing" >&2
fi
