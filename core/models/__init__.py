"""Language models: profiles, decoding, pushes, the speaker and the animator."""
