"""A ruleset's options, and checking those that a table asks for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from msgspec import Struct

from highcard.errors import BadInput, Refusal
from highcard.game.commands import OptionValue

_SWITCHES: Final = {
    "true": True,
    "yes": True,
    "on": True,
    "false": False,
    "no": False,
    "off": False,
}


class Option(Struct, frozen=True):
    """Its type is its default's. A number takes a range, and a word the words that it may be."""

    default: OptionValue
    help: str
    allowed: range | Sequence[str] = ()

    def takes(self, value: object) -> bool:
        return type(value) is type(self.default) and (type(value) is bool or value in self.allowed)

    @property
    def values(self) -> str:
        """What it may be, in words."""
        if isinstance(self.allowed, range):
            return f"from {self.allowed[0]} to {self.allowed[-1]}"
        return f"one of {', '.join(self.allowed)}" if self.allowed else "true or false"


def checked_options(
    ruleset: str, options: Mapping[str, Option], given: Mapping[str, OptionValue]
) -> dict[str, OptionValue]:
    """Return every option's value, or refuse one by name."""
    for name, value in given.items():
        if name not in options:
            known = f"its options are {', '.join(options)}" if options else "it has none"
            raise Refusal("bad_request", f"{ruleset} has no option {name!r}; {known}")
        if not options[name].takes(value):
            raise Refusal("bad_request", f"{name} must be {options[name].values}, not {value!r}")
    return {name: given.get(name, option.default) for name, option in options.items()}


def parse_options(settings: Iterable[str]) -> dict[str, OptionValue]:
    """Read KEY=VALUE as someone typed it. The ruleset may be on a server, which then checks it."""
    options: dict[str, OptionValue] = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not (name and equals and text):
            raise BadInput(f"write an option as KEY=VALUE, not {setting!r}")
        is_number = re.fullmatch("-?[0-9]{1,15}", text)
        value = int(text) if is_number else _SWITCHES.get(text.lower(), text)
        options[name.replace("-", "_")] = value
    return options
