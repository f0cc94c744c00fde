"""The scene's record as the text that the speaker continues."""

from outlines.types.dsl import Term

from core.base.errors import BadInput
from core.models.messages.requests import LINES_HEARD, Cue
from core.models.runtime.scorer import Prompt, Reader, Row
from core.world.move import Move
from grammars.move import addresses, answerers, line_grammar, one_of

SYSTEM = "You are a playwright. You write short, natural lines of speech."
REQUEST = "Write the dialogue for this scene. Each line adds something new."
EXAMPLE_SCENE = "A kitchen, late at night. Ruth has found a letter that Owen hid.\nCharacters: Ruth, Owen."
EXAMPLE = """\
Ruth: How long has this letter been in the drawer?
Owen: Since March. I was waiting for the right moment to tell you.
Ruth: They offered you the job, and you hid it under the spoons!
Owen: Because it's in Glasgow, and you would never leave your mother.
Ruth: You don't know that. Why didn't you just ask me?
Owen: I was afraid of the answer. Would you come, if I asked now?"""
"""Shows the length and the manner of a line. It costs nothing after the first move, being remembered."""
DIRECTIONS_HEARD = 4
_SLOT = "\ue000"


def frames(reader: Reader) -> tuple[str, str]:
    """The text before a scene's description, and between it and the lines: a chat, if the model has one."""
    turns = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": f"{REQUEST}\nScene: {EXAMPLE_SCENE}"},
        {"role": "assistant", "content": EXAMPLE},
        {"role": "user", "content": f"{REQUEST}\nScene:{_SLOT}"},
    ]
    try:
        before, between = reader.tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        ).split(_SLOT)
    except Exception:  # No template, or one that refuses these turns in words of its own.
        return f"Scene: {EXAMPLE_SCENE}\n{EXAMPLE}\n\nScene:", "\n"
    return before, between


class Page:
    """One cue in words."""

    lead, closing = " ", "\n"
    """What a line is written between."""

    def __init__(self, cue: Cue, reader: Reader, frames: tuple[str, str]) -> None:
        self.cue, self._plain, self._frames = cue, reader.plain, frames
        self.names: dict[str, str] = {}
        for member in cue.cast:
            name = self._plain(member.name) or "Someone"
            while name in self.names.values():
                name += "'"
            self.names[member.id] = name
        if cue.who not in self.names:
            raise BadInput(f"{cue.who!r} is not in the cast.")
        self.all_names = {**{who: self._plain(name) for who, name in cue.absent}, **self.names}
        """With those whom a cut has left behind."""
        self.others = [each for each in self.names if each != cue.who]
        here = [member.id for member in cue.cast if member.present and member.id != cue.who]
        self.listeners = [cue.to] if cue.to in self.others else here or self.others
        """Those whom the line may be for."""
        self.heard = _heard(cue.record, LINES_HEARD)
        self.moves = [each for each in self.heard if isinstance(each, Move)]

    @property
    def is_crowd(self) -> bool:
        """With three or more people, each line says whom it is for."""
        return len(self.others) > 1

    def prompt(self) -> Prompt:
        """Up to the speaker's name, and past the colon unless an addressee comes first."""
        cue, (before, between) = self.cue, self._frames
        # The record is cut back only now and then, so that a move seldom reads more than its new rows.
        extra = max(sum(isinstance(each, Move) for each in cue.record) - LINES_HEARD, 0) % LINES_HEARD
        record = [Row(self._entry(each)) for each in _heard(cue.record, LINES_HEARD + extra)]
        now = f"\n{self._plain(cue.standing)}" if cue.standing else ""
        now += "".join(f"\n{each}" for each in self._private())
        if self.moves and isinstance(news := self.heard[-1], str):
            # Mentioned once, a new stage direction is passed over.
            now += f"\nThen this happens, and they talk about it: {self._plain(news)}"
            record[-1] = Row(f"({self._plain(news)} {self.names[cue.who]} notices at once.)\n")
        return [before, f"{self._scene()}{now}{between}", *record, self._opening()]

    def bare_prompt(self) -> Prompt:
        """The same speaker with no situation and no record: what it would say in any scene."""
        before, between = self._frames
        return [before, f" A room.\nCharacters: {', '.join(self.names.values())}.{between}{self._opening()}"]

    def grammar(self) -> Term:
        """Of what follows `prompt`."""
        line = line_grammar(list(self.names.values()), self.lead, self.closing)
        return one_of(map(self.address, self.listeners)) + line if self.is_crowd else line

    def address(self, to: str | None) -> str:
        """What comes between `prompt` and a line."""
        if not self.is_crowd:
            return ""
        return addresses([self.names[to]])[0] if to in self.names else ":"

    def written(self, to: str | None, line: str) -> str:
        """What follows `prompt` when this line is said, up to its `closing`."""
        return f"{self.address(to)}{self.lead}{self._plain(line)}"

    def handover(self) -> tuple[str, list[str]]:
        """What follows a line's `closing`, and then for each of `others`, how their answer would open."""
        return "", answerers([self.names[each] for each in self.others])

    def shown(self, text: str) -> str:
        """A piece of a draft without the record's own marks."""
        return text.rstrip("\n")

    def split(self, text: str) -> tuple[str | None, str]:
        """The addressee in what was written after `prompt`, and as much of the line as there is."""
        text = text if text in map(self.address, self.others) else text.removesuffix(self.closing)
        for each in sorted(self.others, key=lambda each: -len(self.names[each])):
            if text.startswith(self.address(each)):
                return each, " ".join(text.removeprefix(self.address(each)).split())
        return None, "" if self.is_crowd else " ".join(text.split())

    def _private(self) -> list[str]:
        """Sentences that only this speaker reads."""
        name, secret, note = self.names[self.cue.who], *map(self._plain, (self.cue.secret, self.cue.note))
        return [f"{name}'s secret: {secret}"] * bool(secret) + [
            f"In the next line, {name} must do this: {note}"
        ] * bool(note)

    def _scene(self) -> str:
        cue = self.cue
        about = "".join(
            f"\n{self.names[member.id]}: {self._plain(member.about)}" for member in cue.cast if member.about
        )
        where = self._plain(f"{cue.situation} {cue.setting}" if cue.setting else cue.situation)
        return f" {where}\nCharacters: {', '.join(self.names.values())}.{about}"

    def _opening(self) -> str:
        return self.names[self.cue.who] + ("" if self.is_crowd else ":")

    def _entry(self, entry: Move | str) -> str:
        if isinstance(entry, str):
            return f"({self._plain(entry)})\n"
        name = self.all_names.get(entry.who, "Someone")
        if not entry.line.strip():
            did = " and ".join(action.english(self.all_names) for action in entry.actions) or "says nothing"
            return f"({name} {self._plain(did)}.)\n"
        return f"{name}{self.address(entry.to) or ':'} {self._plain(entry.line)}\n"


def _heard(record: tuple[Move | str, ...], count: int) -> list[Move | str]:
    """The last `count` moves, and the latest stage directions since the move before those."""
    heard: list[Move | str] = []
    moves = 0
    for entry in reversed(record):
        if isinstance(entry, Move):
            if moves == count:
                break
            moves += 1
        elif len(heard) - moves == DIRECTIONS_HEARD:
            continue
        heard.append(entry)
    return heard[::-1]
