"""Pickles are saved data: each has a version, and holds only what later releases can go on reading."""

from typing import Any

VERSION = 1


def stamped(**fields: Any) -> dict[str, Any]:
    return {"version": VERSION, **fields}


def unstamped(state: dict[str, Any]) -> dict[str, Any]:
    fields = dict(state)
    version = fields.pop("version")
    if version > VERSION:
        raise ValueError(f"this pickle has version {version}, and needs a later torus-life")
    return fields


class Record:
    """A frozen dataclass that is pickled by its fields' names. A field that is added needs a default."""

    def __getstate__(self) -> dict[str, Any]:
        return stamped(**vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unstamped(state))
