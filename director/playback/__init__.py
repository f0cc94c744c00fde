"""From performances to pictures in time: what is played, the clock, and frames rendered ahead."""
