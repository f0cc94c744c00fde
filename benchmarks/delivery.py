"""The loudness, pitch and pace of each delivery and each mood, measured on the sound by Praat.

python -m benchmarks.delivery

It needs the voices (`director voices download`).
"""

import sys
from contextlib import closing

import numpy as np

from render.voices.recording import Booth
from render.voices.tones import DELIVERY_TONES, MOOD_TONES, PLAIN
from render.voices.voice import JOHN, LJSPEECH, Voice
from tests.render.voices.hearing import Heard, heard, misordered

LINES = (
    "Get out of my house. I mean it!",
    "I would have just dropped out, you know.",
    "How long have you known?",
)
"""Model-written."""


def main() -> int:
    tones = {"plain": PLAIN, **DELIVERY_TONES, **{f"mood: {name}": each for name, each in MOOD_TONES.items()}}
    wrong = []
    with closing(Booth()) as booth:
        for model in (JOHN, LJSPEECH):
            found = {
                name: Heard(
                    *np.mean([heard(booth.record(line, Voice(model), tone)) for line in LINES], axis=0)
                )
                for name, tone in tones.items()
            }
            print(f"\n{model:22} {'dB':>6} {'F0 Hz':>6} {'range':>6} {'voiced':>6} words/s")
            for name, each in found.items():
                print(f"{name:22} {' '.join(f'{value:6.2f}' for value in each)}")
            wrong += misordered(found)
    print("Out of order:", ", ".join(wrong) or "nothing")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
