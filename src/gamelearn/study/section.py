"""What every part of a study file has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from gamelearn.errors import suggest


class Section(BaseModel):
    """A mapping in a study file. An unknown key is an error that suggests the nearest known one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise ValueError(f"unknown key {key!r}. {suggest(str(key), known)}")
        return given
