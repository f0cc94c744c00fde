"""A listener's answers to a line as it is said: a first reaction, then nods or shakes of the head."""

import numpy as np

from core.motion.base.gesturing import shrug
from core.motion.base.meanings import is_question, split
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import attitude
from core.motion.tracks.figures import FIGURES, drawn, drawn_ticks
from core.motion.tracks.key_blending import Phrase
from core.world.curves import TICKS_PER_S
from core.world.expressions import face_of
from core.world.speech import Speech

REACTION_TICKS = 5
HEARD_ENOUGH_S = 1.5
LONG_CLAUSE_S = 1.8
"""In a longer one, a listener answers part way through as well."""
SHRUGS = 0.4
"""The chance of answering a line with a hand as well."""
BYSTANDER = 0.55
"""How much someone who is not spoken to answers."""


def telling_tick(speech: Speech) -> float:
    """When a listener has heard enough to feel something: at an emphasis, or else a few words in."""
    texts = speech.line.split()
    marked = [
        word for word in speech.words if word.stressed and word.text in {texts[at] for at in speech.emphasis}
    ]
    early = [
        word for word in split(speech.words)[0] if word.start_s < speech.words[0].start_s + HEARD_ENOUGH_S
    ]
    word = marked[0] if marked else next((each for each in reversed(early) if each.stressed), early[-1])
    return word.start_s * TICKS_PER_S + REACTION_TICKS


def listen(now: Situation, surprise: float) -> None:
    """`surprise`, from 0 to 1, is how much the line has changed what they feel."""
    assert now.talk.speech
    sheet, manner, fitted = now.sheet, now.manner, FIGURES["listen"]["nods"]
    rng, keen = sheet.random(f"listen {now.talk.speech.line}"), 1 if now.talk.addressee is None else BYSTANDER
    size = min(manner.restless, 1) ** 0.5
    sheet.base.accents.accent(
        now.turning + 8, 8, 22, size * min(0.25 + 2 * surprise, 1.2) * manner.startle, 8
    )
    if (
        rng.random() < SHRUGS * keen * manner.gestures
        and (tick := now.turning + 10 + rng.random() * max(now.ends - now.turning - 10, 0)) < now.ends - 20
    ):
        shrug(now, tick, both=rng.random() < 0.3)
    free_at = 2.0
    for clause in split(now.talk.speech.words, at_clauses=True):
        start, end = clause[0].start_s * TICKS_PER_S, clause[-1].end_s * TICKS_PER_S
        if is_question(clause):
            sheet.base.accents.accent(end + 4, 12, 16, size * attitude(manner.side, head=(-1, 0, 6)), 10)
        elif "!" in clause[-1].text:
            sheet.base.accents.accent(end + 2, 6, 14, size * attitude(head=(-4, 0, 0), chest=(-1.5, 0, 0)))
            brows = face_of({"brows_up": 0.4})
            sheet.faces.append(Phrase(end - 4, [(end, brows), (end + 8, brows)], end + 15))
        midway = np.arange(start + 10, end - LONG_CLAUSE_S * TICKS_PER_S / 2, LONG_CLAUSE_S * TICKS_PER_S)
        for tick in (*midway, *[end - 6] * (not is_question(clause))):
            chance = rng.random() / keen
            if tick < free_at or chance > manner.agrees + manner.disagrees:
                continue
            half = (
                drawn_ticks(fitted["period_s"], rng.uniform(0.15, 0.45)) / 2 / min(manner.tempo, 1.1) ** 0.5
            )
            depth, count = (
                size * drawn(fitted["depth_deg"], rng.uniform(0.45, 0.9)),
                round(drawn(fitted["count"], rng.uniform(0.25, 0.6))),
            )
            for number in range(count):
                amount = depth * 0.8**number
                if chance < manner.agrees:
                    sheet.base.accents.accent(
                        tick + (2 * number + 1) * half,
                        half,
                        half,
                        attitude(head=(amount, 0, 0), chest=(0.15 * amount, 0, 0)),
                    )
                else:
                    sheet.base.accents.accent(
                        tick + 1.3 * (number + 1) * half,
                        1.3 * half,
                        1.3 * half,
                        attitude(head=(0, amount * (-1) ** number, 0)),
                    )
            free_at = tick + 2 * count * half
