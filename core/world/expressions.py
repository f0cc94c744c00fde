"""Face keys as mixtures of the 52 ARKit shapes."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES

# A name without Left or Right means both.
MIXTURES: Mapping[str, str] = {
    "blink": "eyeBlink=1",
    "brows_up": "browInnerUp=0.9 browOuterUp=0.9",
    "frown": "browDown=0.9 mouthFrown=0.45 mouthPress=0.2",
    "jaw_open": "jawOpen=1",
    "smile": """mouthSmile=0.9 cheekSquint=0.5 eyeSquint=0.3 mouthDimple=0.2 mouthUpperUp=0.25 jawOpen=0.05
        browOuterUp=0.15""",
    "laugh": """mouthSmile=1 jawOpen=0.55 cheekSquint=0.85 eyeSquint=0.7 eyeBlink=0.2 mouthUpperUp=0.4
        mouthLowerDown=0.2 browInnerUp=0.35 browOuterUp=0.2""",
    "sad": "browInnerUp=1 browDown=0.55 mouthFrown=1 mouthShrugLower=0.55 eyeBlink=0.22 mouthPress=0.15",
    "angry": """browDown=1 browOuterUp=0.55 noseSneer=0.8 eyeSquint=0.55 eyeWide=0.3 mouthFrown=0.55
        mouthPress=0.5 mouthShrugLower=0.3""",
    "surprised": "browInnerUp=0.9 browOuterUp=1 eyeWide=0.9 jawOpen=0.38 mouthFunnel=0.2",
    "afraid": """browInnerUp=1 browDown=0.25 browOuterUp=0.3 eyeWide=1 mouthStretch=0.8 jawOpen=0.18
        mouthFrown=0.4 mouthLowerDown=0.3""",
    "thoughtful": """browDownLeft=1 browOuterUpRight=1 browInnerUp=0.2 eyeSquintLeft=0.7 eyeSquintRight=0.15
        mouthPress=0.5 mouthLeft=0.6 mouthPucker=0.45 mouthShrugLower=0.45 mouthFrown=0.3""",
    "tired": "eyeBlink=0.42 browInnerUp=0.45 jawOpen=0.07 mouthFrown=0.35",
}


@cache
def mixture(text: str) -> Array:
    """[52] from "shape=weight" pairs."""
    weights = np.zeros(len(ARKIT_SHAPES))
    for stem, weight in (pair.split("=") for pair in text.split()):
        for name in [stem] if stem in ARKIT_SHAPES else [stem + "Left", stem + "Right"]:
            weights[ARKIT_SHAPES.index(name)] = float(weight)
    return weights


def face_key(name: str) -> Array:
    return mixture(MIXTURES.get(name, f"{name}=1"))


def face_of(keys: Mapping[str, float]) -> Array:
    """[52] for face keys and their strengths."""
    return np.minimum(sum((strength * face_key(name) for name, strength in keys.items()), mixture("")), 1)
