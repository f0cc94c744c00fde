"""Edits one persona in a catalog's text, and leaves every other line as its owner wrote it.

tomlkit files a comment under the table before it, so it would drop or move the comment that heads the next
persona. Here the text is first cut into statements, and tomlkit sees none that follow the persona.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import tomlkit

Keys = tuple[str, ...]


class Statement(NamedTuple):
    text: str
    keys: Keys
    """The full path of the table that it opens or the value that it sets. A comment or a blank has none."""

    @property
    def is_heading(self) -> bool:
        return self.text.lstrip().startswith("[")

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("#")


def without_persona(text: str, key: str) -> str:
    """The comments within the persona go with it, and so does a paragraph of comment directly above it."""
    statements = list(_statements(text))
    dropped = _lines_of(statements, ("personas", key))
    if dropped:
        first = top = min(dropped)
        while statements[top - 1].is_comment:
            top -= 1
        if not statements[top - 1].text.strip():
            last = max(dropped)
            has_gap_below = not "".join(each.text for each in statements[last + 1 : last + 2]).strip()
            dropped |= set(range(top - has_gap_below, first))
    document: Any = tomlkit.parse(_joined(statements, dropped))
    document.get("personas", {}).pop(key, None)  # It is still there if all personas are one inline table.
    return tomlkit.dumps(document)


def with_persona(text: str, key: str, values: Mapping[str, Any]) -> str:
    """Sets those of the persona's values that differ, and deletes those given as None."""
    old = tomllib.loads(text).get("personas", {}).get(key, {})
    changed = {name: value for name, value in values.items() if old.get(name) != value}
    statements = list(_statements(text))
    if "figures" in changed:
        stale = _lines_of(statements, ("personas", key, "figures"))
        stale -= {at for at in stale if statements[at].is_comment}
        statements = [each for at, each in enumerate(statements) if at not in stale]
    own = _lines_of(statements, ("personas", key))
    start = min(own, default=len(statements))
    # The cut comes before the next heading that is not the persona's, and before that one's comment.
    end = start
    for at, each in enumerate(statements[start:], start):
        if each.is_heading and at not in own:
            break
        end = at + 1 if each.keys else end
    is_inline = bool(old) and not (own and statements[start].is_heading)
    document: Any = tomlkit.parse(_joined(statements[:end]))
    document.setdefault("personas", tomlkit.table(is_super_table=True))
    document["personas"].setdefault(key, {})
    row = document["personas"][key]
    for name, value in changed.items():
        if value is None:
            row.pop(name, None)
        else:
            row[name] = _laid_out(value, 3 if is_inline else 1)
    return tomlkit.dumps(document).rstrip("\n") + "\n" + _joined(statements[end:])


def with_format(text: str, number: int) -> str:
    """Sets the catalog's `format`. If it has none, it gets one above its first value."""
    statements = list(_statements(text))
    first = next(at for at, each in enumerate(statements) if each.keys)
    if found := _lines_of(statements, ("format",)):
        first = min(found)
    document = tomlkit.parse(statements[first].text if found else "")
    document["format"] = number
    return _joined(statements[:first]) + tomlkit.dumps(document) + _joined(statements[first + bool(found) :])


def _statements(text: str) -> Iterator[Statement]:
    """Of valid TOML. A statement is the fewest whole lines that parse, so a value may span several."""
    table: Keys = ()
    lines = ""
    for line in text.removesuffix("\n").split("\n"):
        lines += f"{line}\n"
        try:
            value: Any = tomllib.loads(lines)
        except tomllib.TOMLDecodeError:
            continue
        keys: Keys = ()
        while isinstance(value, dict) and len(value) == 1:
            ((name, value),) = value.items()
            keys += (name,)
        if lines.lstrip().startswith("["):
            table = keys
        elif keys:
            keys = table + keys
        yield Statement(lines, keys)
        lines = ""


def _lines_of(statements: Sequence[Statement], path: Keys) -> set[int]:
    """The places of the statements under `path`, and of the comments and blanks between two of them."""
    found, previous = set[int](), None
    for at, each in enumerate(statements):
        if each.keys[: len(path)] == path:
            found |= set(range(at if previous is None else previous, at + 1))
            previous = at
        elif each.keys:
            previous = None
    return found


def _joined(statements: Sequence[Statement], dropped: frozenset[int] | set[int] = frozenset()) -> str:
    return "".join(each.text for at, each in enumerate(statements) if at not in dropped)


def _laid_out(value: Any, depth: int) -> Any:
    """What lies deeper than a persona's tables of figures is inline, and a list of those has one a line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table() if depth > 2 else {}
        table.update({name: _laid_out(each, depth + 1) for name, each in value.items()})
        return table
    if isinstance(value, list) and (depth > 2 or any(isinstance(each, dict) for each in value)):
        array = tomlkit.array()
        array.extend(_laid_out(each, 3) for each in value)
        return array.multiline(True)
    return value
