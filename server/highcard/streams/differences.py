"""Saying how two values differ, as briefly as the difference allows."""

import json
from typing import Any, Final

_ABSENT: Final = object()


def first_difference(expected: Any, found: Any, path: str = "") -> tuple[str, str]:
    """Describe each side of the first place where two JSON values differ."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in {**expected, **found}:
            ours, theirs = expected.get(key, _ABSENT), found.get(key, _ABSENT)
            if ours != theirs:
                return first_difference(ours, theirs, f"{path}.{key}" if path else key)
    if isinstance(expected, list | tuple) and isinstance(found, list | tuple):
        for index, (ours, theirs) in enumerate(zip(expected, found, strict=False)):
            if ours != theirs:
                return first_difference(ours, theirs, f"{path}[{index}]")
    return _described(path, expected), _described(path, found)


def _described(path: str, value: Any) -> str:
    if value is _ABSENT:
        return f"no {path}"
    return f"{path} {json.dumps(value, ensure_ascii=False, default=repr)}".lstrip()
