"""Puts a recorded line where its take has it: after the beats before it, and around those within it."""

import numpy as np

from core.world.speech import Speech
from render.voices.recording import RATE, Recording


def placed(recording: Recording, planned: Speech) -> Recording:
    """Each stretch starts when the take's does. A line that is cut off waits, to end when it does."""
    if not recording.speech.words:
        return recording
    wait_s = planned.start_s - recording.speech.start_s
    if planned.is_cut_off and not planned.breaks:
        wait_s = max(wait_s, planned.end_s - recording.speech.end_s)
    wait = round(wait_s * RATE)
    samples, speech = (
        np.pad(recording.samples, (max(wait, 0), 0))[max(-wait, 0) :],
        recording.speech.later(wait / RATE),
    )
    counts = range(len(planned.line.split()) + 1)
    for word in planned.breaks:
        # A voice may skip other words than the estimate does.
        own = speech.said_within(max(count for count in counts if planned.said_within(count) == word))
        if 0 < own < len(speech.words):
            stop_s, start_s = speech.words[own - 1].end_s, speech.words[own].start_s
            silence = max(round((planned.words[word].start_s - start_s) * RATE), 0)
            cut = round((stop_s + start_s) / 2 * RATE)
            samples = np.concatenate([samples[:cut], np.zeros(silence, samples.dtype), samples[cut:]])
            speech = speech.resumed(own, start_s + silence / RATE)
    return Recording(samples, speech)
