"""Puts a recorded line where its take has it: after the beats before it, and around those within it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.world.speech import Speech, Word
from render.sound.sampling import RATE
from render.voices.recording import Recording

Seconds = tuple[float, float]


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
    for word, own in _breaks(planned, speech):
        stop_s, start_s = speech.words[own - 1].end_s, speech.words[own].start_s
        silence = max(round((planned.words[word].start_s - start_s) * RATE), 0)
        cut = round((stop_s + start_s) / 2 * RATE)
        samples = np.concatenate([samples[:cut], np.zeros(silence, samples.dtype), samples[cut:]])
        speech = speech.resumed(own, start_s + silence / RATE)
    return replace(recording, samples=samples, speech=speech)


def stretches(planned: Speech, spoken: Speech) -> list[tuple[Seconds, Seconds]]:
    """For each run of words between breaks, when the take has it and when the voice does."""
    edges = [(0, 0), *_breaks(planned, spoken), (len(planned.words), len(spoken.words))]
    return [
        (
            (planned.words[first].start_s, planned.words[end - 1].end_s),
            (spoken.words[start].start_s, spoken.words[stop - 1].end_s),
        )
        for (first, start), (end, stop) in pairwise(edges)
        if start < stop
    ]


def same_words(planned: Speech, spoken: Speech) -> list[tuple[Word, Word]]:
    """Each word as the take has it and as the voice does. A voice may skip a word that it can't say."""
    left, found = list(spoken.words), []
    for word in planned.words:
        if (
            at := next((index for index, each in enumerate(left) if each.text == word.text), None)
        ) is not None:
            found.append((word, left[at]))
            del left[: at + 1]
    return found


def _breaks(planned: Speech, spoken: Speech) -> list[tuple[int, int]]:
    """The word after each break, in both. A voice may skip other words than the estimate does."""
    counts = range(len(planned.line.split()) + 1)
    found = (
        (word, spoken.said_within(max(count for count in counts if planned.said_within(count) == word)))
        for word in planned.breaks
    )
    return [(word, own) for word, own in found if 0 < own < len(spoken.words)]
