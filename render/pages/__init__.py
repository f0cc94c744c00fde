"""Pictures made of many frames: contact sheets and galleries."""
