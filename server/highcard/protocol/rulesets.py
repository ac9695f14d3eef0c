"""What a server says of the rulesets that it has."""

from typing import Literal

from msgspec import Struct

from highcard.game.commands import OptionValue
from highcard.game.options import Option
from highcard.game.ruleset import Ruleset


class OptionSummary(Struct, omit_defaults=True):
    type: Literal["boolean", "integer", "string"]
    default: OptionValue
    help: str
    min: int | None = None
    max: int | None = None
    choices: list[str] | None = None

    def as_option(self) -> Option:
        if self.min is not None and self.max is not None:
            return Option(self.default, self.help, range(self.min, self.max + 1))
        return Option(self.default, self.help, self.choices or ())


class RulesetSummary(Struct):
    name: str
    title: str
    version: int
    min_seats: int
    max_seats: int
    usual_seats: int
    lowest_wins: bool
    options: dict[str, OptionSummary]
    strategies: list[str]
    # The strategy to offer first.
    usual_strategy: str
    # The rules for people, in paragraphs.
    text: str


class Rulesets(Struct):
    rulesets: list[RulesetSummary]


def summarize_ruleset(ruleset: Ruleset) -> RulesetSummary:
    return RulesetSummary(
        ruleset.name,
        ruleset.title,
        ruleset.version,
        ruleset.seats[0],
        ruleset.seats[-1],
        ruleset.usual_seats,
        ruleset.lowest_wins,
        {name: _summarize_option(option) for name, option in ruleset.options.items()},
        list(ruleset.strategies),
        ruleset.usual_strategy,
        "\n\n".join(" ".join(paragraph.split()) for paragraph in ruleset.text.split("\n\n")),
    )


def _summarize_option(option: Option) -> OptionSummary:
    default, allowed = option.default, option.allowed
    if isinstance(default, bool):
        return OptionSummary("boolean", default, option.help)
    if isinstance(allowed, range):
        return OptionSummary("integer", default, option.help, allowed[0], allowed[-1])
    return OptionSummary("string", default, option.help, choices=list(allowed))
