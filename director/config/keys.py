"""The one table of the desk's keys. The bindings, the help, the palette and the key bar are built from it."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.keys import format_key


@dataclass(frozen=True)
class Key:
    id: str
    """What `config.toml` remaps, and the name of the method that does it."""
    keys: str
    label: str
    """One or two words, for the key bar."""
    about: str
    group: str


def _group(name: str, *rows: tuple[str, str, str, str]) -> dict[str, Key]:
    return {row[0]: Key(*row, group=name) for row in rows}


KEYS: Mapping[str, Key] = {
    **_group(
        "Directing",
        ("next", "n", "next", "Make the next move"),
        ("accept", "a", "accept", "Accept the take"),
        ("reroll", "r", "reroll", "Reroll the whole move"),
        ("reroll_body", "R", "body", "Reroll the body, keeping the line"),
        ("edit", "e", "edit", "Edit the program"),
        ("edit_line", "l", "line", "Edit or write the line and actions"),
        ("commit", "c", "commit", "Commit the turn"),
        ("stop", "escape", "stop", "Stop the model, or go back"),
        ("direction", "s", "direction", "Add a stage direction"),
        ("cut", "K", "cut", "Cut to a new place or time, or fade out"),
        ("note", "N", "note", "Give one character a private note"),
        ("choose", "w", "who", "Choose who moves next"),
        ("listen", "L", "listen", "Let a character only listen"),
        ("run", "g", "go", "Go on for some turns, unattended"),
    ),
    **_group(
        "Steering",
        ("dose_down", "left_square_bracket", "less", "Lower the dose"),
        ("dose_up", "right_square_bracket", "more", "Raise the dose"),
        ("persona", "slash", "persona", "Search personas, or name a neuron"),
        ("second", "ampersand", "second", "Give the character a second persona"),
        ("find", "P", "find", "Find a new persona from example lines"),
        ("twin", "d", "dose 0", "Compare with the same seed at dose 0"),
        ("character", "C", "character", "Rename, recast, or set a secret or energy"),
        ("add_character", "A", "add", "Add a character"),
        ("sandbox", "S", "sandbox", "Dress the character in the sandbox"),
        ("floor", "G", "floor", "Arrange the set on the floor plan"),
    ),
    **_group(
        "Revising",
        ("takes", "t", "takes", "Browse every take"),
        ("revive", "v", "revive", "Bring the chosen take back"),
        ("undo", "u", "undo", "Undo"),
        ("redo", "U,ctrl+r", "redo", "Redo"),
        ("insert", "i", "insert", "Insert a move before the chosen one"),
        ("delete", "delete,D", "delete", "Delete the chosen move"),
        ("branch", "B", "branch", "Branch off at the chosen turn"),
        ("branches", "b", "branches", "Switch branches"),
        ("breakdown", "O", "breakdown", "See or correct how the script is read"),
        ("update_script", "W", "revision", "Follow a revised script"),
        ("keep_motion", "M", "keep", "Keep the take's motion, for the sandbox"),
    ),
    **_group(
        "The stage",
        ("play", "space", "play", "Play or pause"),
        ("step_back", "comma", "back", "Step a frame back"),
        ("step", "full_stop", "step", "Step a frame on"),
        ("loop", "o", "loop", "Loop"),
        ("play_scene", "p", "scene", "Play the whole scene"),
        ("shot", "k", "shot", "Choose the move's shot"),
        ("camera", "V", "camera", "Camera: the shots, or a free view"),
        ("orbit_left", "less_than_sign", "orbit", "Orbit left"),
        ("orbit_right", "greater_than_sign", "orbit", "Orbit right"),
        ("zoom_in", "plus,equals_sign", "zoom", "Zoom in"),
        ("zoom_out", "minus", "zoom", "Zoom out"),
        ("reset_view", "0", "reset", "Reset the camera"),
        ("face", "f", "face", "Face: inset, close-up or none"),
        ("fill", "z", "fill", "Fill the window with the stage"),
    ),
    **_group(
        "The desk",
        ("show_stage", "1", "stage", "Go to the stage"),
        ("show_record", "2", "record", "Go to the record"),
        ("show_cast", "3", "cast", "Go to the cast"),
        ("show_checks", "4", "checks", "Go to the checks"),
        ("export", "x", "export", "Export the scene"),
        ("mute", "m", "mute", "Turn the sound off or on"),
        ("word_filter", "F", "filter", "Turn the word filter off or on"),
        ("scenes", "ctrl+o", "scenes", "Open another scene"),
        ("switch_theme", "T", "theme", "Switch between dark and light"),
        ("notices", "exclamation_mark", "notices", "Read the notices in full"),
        ("help", "question_mark", "help", "Show the keys"),
        ("palette", "ctrl+p", "commands", "Search all commands"),
        ("quit", "ctrl+q", "quit", "Quit; everything is already saved"),
    ),
    **_group(
        "In the takes",
        ("compare", "m", "compare", "Mark a take, then compare another"),
        ("filter", "s", "status", "Show one status only"),
        ("why", "w", "worst frame", "Go to each failed check's worst frame"),
    ),
    **_group(
        "In the breakdown",
        ("correct", "enter", "correct", "Correct the row's reading"),
        ("next_mark", "n", "next mark", "Go to the next doubtful or impossible row"),
    ),
    **_group(
        "In the editor",
        ("apply", "ctrl+s", "apply", "Apply the edit"),
        ("form", "ctrl+t", "text/JSON", "Switch between text and JSON"),
        ("external", "ctrl+o", "$EDITOR", "Edit in $EDITOR"),
        ("revert", "ctrl+r", "revert", "Go back to the take's program"),
        ("replay", "ctrl+l", "play", "Play the preview again"),
    ),
    **_group(
        "In the sandbox",
        ("colour", "c", "colour", "Change the chosen row's colour"),
        ("save_look", "ctrl+s", "save", "Save the look"),
        ("cast_look", "C", "cast", "Cast the look in a scene"),
    ),
    **_group(
        "On the floor plan",
        ("add_thing", "a", "add", "Add a thing"),
        ("add_mark", "m", "mark", "Set a named mark"),
        ("turn_left", "r", "turn", "Turn it left"),
        ("turn_right", "R", "turn", "Turn it right"),
        ("strike", "x,delete", "remove", "Remove a thing, or send someone out"),
        ("choose_set", "s", "set", "Change to another set"),
        ("day_or_night", "n", "time", "Change between day and night"),
        ("take_back", "u", "undo", "Take the last change back"),
        ("apply_plan", "ctrl+s", "apply", "Apply the plan to the scene"),
    ),
}
DESK_GROUPS = ("Directing", "Steering", "Revising", "The stage", "The desk")
APP_KEYS = ("switch_theme", "notices", "help", "palette", "quit")
"""They work on every screen."""
PLAYER_KEYS = tuple(
    name
    for name, key in KEYS.items()
    if key.group == "The stage" and name not in ("play_scene", "shot", "fill")
)
"""They work wherever there is a stage."""
DESK_KEYS = tuple(name for name, key in KEYS.items() if key.group in DESK_GROUPS and name not in APP_KEYS)
TAKES_KEYS = ("revive", "compare", "filter", "why", "edit", "stop")
BREAKDOWN_KEYS = ("stop", "correct", "next_mark")
EDITOR_KEYS = ("apply", "form", "external", "revert", "replay", "stop")
SANDBOX_KEYS = ("colour", "save_look", "cast_look", "stop")
FLOOR_KEYS = tuple(name for name, key in KEYS.items() if key.group == "On the floor plan")


def bindings(*names: str, priority: bool = False) -> list[BindingType]:
    """Each key runs its screen's `action_do`, with its own id."""
    return [
        Binding(KEYS[name].keys, f"do('{name}')", KEYS[name].about, show=False, priority=priority, id=name)
        for name in names
    ]


def shown(keys: str) -> str:
    """The first of some keys, as it is printed on the keyboard."""
    key = keys.split(",")[0]
    return {"enter": "enter"}.get(key) or format_key(key)
