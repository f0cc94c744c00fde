"""Chooses what a character on `large` does: whichever action the model would write next in the script.

Doing nothing competes too, and wins unless the model finds an action likely. An action that takes someone
across the room must be likelier still, and one with a thing needs the scene to have spoken of that thing.
"""

import re

import numpy as np

from core.models.runtime.scorer import Reader
from core.models.speaker.action_table import ERRANDS, POSTURES, TRAVELS
from core.models.speaker.choose_actions import possible_actions
from core.models.speaker.script_page import ScriptPage
from core.world.move import Action, Move
from grammars.vocabulary import ACTIONS, ALL_ACTIONS

NOTHING = -2.5
"""What doing nothing scores. An action scores its log-probability."""
LARGE_NATS = 1.0
"""Against an action that moves the whole body."""
CALLED_FOR_NATS = 3.0
"""For an action that the director's note names."""
RARE_WEIGHT = 0.15
"""An action whose weight in the vocabulary is under this counts for as much less."""
MOVES_RECALLED = 4
SHORTLIST = 4
"""The first tokens of all actions are scored, and the whole of only this many."""
TEMPERATURE = 0.7


def choose_action(
    reader: Reader, page: ScriptPage, to: str | None, line: str, random: np.random.Generator
) -> tuple[Action, ...]:
    """One action or none. A character with no line always gets one, if any is possible."""
    cue, actions = page.cue, _possible(page, to, line)
    if not actions:
        return ()
    context = reader.read([*page.after(to, line), f"({page.names[cue.who]}"], cue.push)
    phrases = {each: reader.encode(f" {reader.plain(each.english(page.names))}") for each in actions}
    noise = dict(zip(actions, random.gumbel(size=len(actions)) * TEMPERATURE, strict=True))
    priors = {each: _prior(each, cue.note) + noise[each] for each in actions}
    bar = NOTHING + random.gumbel() * TEMPERATURE if line.strip() else -np.inf
    # A whole phrase is no likelier than its first token, so most can't beat the bar.
    hopes = {each: priors[each] + context.logprobs[0, phrases[each][0]] for each in actions}
    shortlist = sorted((each for each in actions if hopes[each] > bar), key=lambda each: -hopes[each])[
        :SHORTLIST
    ]
    if not shortlist:
        return ()
    scored = reader.continued(context, [phrases[each] for each in shortlist])
    scores = {each: priors[each] + row.sum() for each, row in zip(shortlist, scored, strict=True)}
    return tuple(sorted((each for each in scores if scores[each] > bar), key=lambda each: -scores[each])[:1])


def _possible(page: ScriptPage, to: str | None, line: str) -> list[Action]:
    cue = page.cue
    is_here = any(member.id == to and member.present for member in cue.cast)
    actions = [
        Action(kind, to if "{who}" in ACTIONS[kind] else None)
        for kind in possible_actions(cue)
        if is_here or "{who}" not in ACTIONS[kind]
    ]
    recent = (each.line if isinstance(each, Move) else each for each in page.heard[-MOVES_RECALLED:])
    spoken_of = _words(" ".join([cue.situation, cue.note, line, *recent]))
    for offer in cue.offers:
        action = offer.action
        # People sit, and put down what they hold, without a word about it.
        needs_mention = action.thing and action.kind not in ("sit_on", "put_down")
        is_mentioned = not needs_mention or _words(action.thing or "")[-1] in spoken_of
        if is_mentioned and action.target in (None, to) and action.kind not in cue.impossible:
            actions.append(action)
    moves = page.moves[-MOVES_RECALLED:] if cue.guards.repeat_guard else []
    done = {action.kind for move in moves for action in move.actions}
    return [each for each in actions if each.kind not in done or _is_called_for(each, cue.note)]


def _prior(action: Action, note: str) -> float:
    if _is_called_for(action, note):
        return CALLED_FOR_NATS
    rarity = np.log(min(ALL_ACTIONS[action.kind or ""].weight / RARE_WEIGHT, 1)) / 2
    return rarity - LARGE_NATS * (action.kind in TRAVELS | POSTURES | ERRANDS)


def _is_called_for(action: Action, note: str) -> bool:
    return _words(ALL_ACTIONS[action.kind or ""].english)[0] in _words(note)


def _words(text: str) -> list[str]:
    """Without a final s, so that "sits" is "sit" and "cups" is "cup"."""
    return [each.removesuffix("s") for each in re.findall(r"[^\W_]+", text.casefold())]
