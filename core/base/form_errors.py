"""Turns the validation errors of a data file into readable messages."""

from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from core.base.errors import unknown

MOST_CAUSES = 12
_FORMS = {
    "string_pattern_mismatch": 'should be a colour, such as "#c45a46"',
    "missing": "is missing",
    "model_type": 'should be a table, in braces: { kind = "…", … }',
    "tuple_type": "should be a list, in square brackets",
}


def causes_of(error: ValidationError, form: type[BaseModel]) -> list[str]:
    """Entries of a list are counted from 1."""
    causes = []
    for each in error.errors()[:MOST_CAUSES]:
        *above, last = (part + 1 if isinstance(part, int) else part for part in each["loc"])
        if each["type"] == "extra_forbidden":
            model: Any = form
            for name in (part for part in above if isinstance(part, str)):
                model = model.model_fields[name].annotation
                model = get_args(model)[0] if get_args(model) else model
            causes.append(
                "".join(f"{part}: " for part in above)
                + unknown("field", str(last), model.model_fields).rstrip(".")
            )
        else:
            words = _FORMS.get(each["type"], each["msg"].removeprefix("Input "))
            causes.append(f"{'.'.join(map(str, [*above, last]))} {words}")
    return causes
