"""The headless director: scenes, models, programs, bodies, motion and checks."""
