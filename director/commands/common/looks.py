"""Reads the look that a command is given, and says what there is to know about a user's own character."""

from core.body.avatar.look_fields import notes_on
from core.body.look import Look
from core.body.lookbook import look_or_file
from director.commands.common.terminal import tell


def look_given(text: str | None, style: str | None = None) -> Look:
    """A look's name, or the path of a look or of a character's model. None is the default look."""
    return introduced(look_or_file(text, style), style)


def introduced(look: Look, style: str | None = None) -> Look:
    for note in notes_on(look):
        tell(f"{look.name}: {note}")
    if look.avatar and style:
        tell(f"{look.name}: It is drawn as it was modelled, in any style.")
    return look
