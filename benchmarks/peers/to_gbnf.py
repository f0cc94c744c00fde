"""Our grammars in llama.cpp's notation."""

from re import _parser as parser
from typing import Any

from outlines.types.dsl import Term, to_regex


def to_gbnf(grammar: Term) -> str:
    rules: dict[str, str] = {}

    def rule(body: str) -> str:
        return rules.setdefault(body, f"r{len(rules)}")

    def sequence(items: list) -> str:
        return rule(" ".join(item(kind.name, value) for kind, value in items) or '""')

    def item(kind: str, value: Any) -> str:
        match kind:
            case "LITERAL":
                return f"[{_escaped(value)}]"
            case "IN":
                return f"[{''.join(_member(each.name, said) for each, said in value)}]"
            case "SUBPATTERN":
                return sequence(value[3])
            case "BRANCH":
                return rule(" | ".join(map(sequence, value[1])))
            case "MAX_REPEAT":
                return f"{sequence(value[2])}{{{value[0]},{value[1]}}}"
        raise ValueError(f"no notation for {kind}")

    root = sequence(parser.parse(to_regex(grammar)))
    return "\n".join([f"root ::= {root}", *(f"{name} ::= {body}" for body, name in rules.items())])


def _member(kind: str, value: Any) -> str:
    return "-".join(map(_escaped, value)) if kind == "RANGE" else _escaped(value)


def _escaped(code: int) -> str:
    return f"\\u{code:04x}"
