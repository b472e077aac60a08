"""Checked declarations: one class gives a table of a file its checks, its form and its help."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from quale_core.errors import QualeError, suggestion

_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Real = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_number)]
Chance = Annotated[Real, Field(ge=0, le=1)]
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


def setting(default: Any, help: str, unit: str = "", **limits: Any) -> Any:
    """Declare a setting with the help and the unit that the form and the written file show."""
    return Field(default, description=help, json_schema_extra={"unit": unit}, **limits)


def unit_of(field: FieldInfo) -> str:
    return str(field.json_schema_extra["unit"]) if isinstance(field.json_schema_extra, dict) else ""


def help_of(declared: FieldInfo) -> str:
    """The description, and the range where that is narrow enough to matter."""
    bounds = [
        f"{words} {getattr(rule, key):,}"
        for rule in declared.metadata
        for key, words in _BOUNDS.items()
        if abs(getattr(rule, key, 1e99)) < 1e9
    ]
    return f"{declared.description} ({', '.join(bounds)})" if bounds else str(declared.description)


def lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in lower case. Two keys that differ only in case are ambiguous."""
    lowered = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise QualeError(f"{key.lower()} is given twice, in different letter case. Keep one.")
        lowered[key.lower()] = value
    return lowered


class _UnknownKey(ValueError):
    def __init__(self, key: str, known: list[str]) -> None:
        self.key, self.known = key, known


class Declaration(BaseModel):
    """An immutable table whose keys are all known and whose numbers are all finite."""

    # With a length to check, pydantic also refuses text that UTF-8 cannot hold, which could not be saved.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_max_length=2**20, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        table = lower_keys(table)
        known = [field.alias or name for name, field in cls.__pydantic_fields__.items()]
        for key in table:
            if key not in known:
                raise _UnknownKey(key, known)
        return table

    @classmethod
    def checked(cls, table: object, within: str = "") -> Self:
        """Build the declaration, or say what is wrong. `within` is the table's name in its file."""
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise QualeError(_explain(error.errors(include_url=False)[0], within)) from None


def _explain(problem: ErrorDetails, within: str) -> str:
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    where = (within + steps).lstrip(".")
    prefix = f"{where}." if where else ""
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        return f"{prefix}{cause.key} is not a setting. {suggestion(cause.key, cause.known, prefix)}"
    if isinstance(cause, QualeError):
        return f"{prefix}{cause}"
    if problem["type"] == "missing":
        return f"{where} is missing. Add it."
    if problem["type"] == "too_long":
        sizes = problem["ctx"]
        return f"{where} has more entries than the limit of {sizes['max_length']:,}."
    wanted = {
        "tuple_type": "should be a list",
        "model_type": "should be a table",
        "dict_type": "should be a table",
        "too_short": "should have more entries",
    }.get(problem["type"], str(cause or problem["msg"]).removeprefix("Input "))
    given = "NaN" if problem["input"] != problem["input"] else repr(problem["input"])
    return f"{where or 'the file'} {wanted.split(', unable to')[0]}, but is {given:.60}."
