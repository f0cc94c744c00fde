"""The living base: how a body stands, sits, rests its arms, talks and listens when no beat says otherwise."""
