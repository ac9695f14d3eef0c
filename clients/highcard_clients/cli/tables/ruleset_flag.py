"""What `--ruleset` means to `play` and `bot`."""

from dataclasses import dataclass

from highcard.game.commands import CLASSIC
from highcard.game.ruleset import Ruleset
from highcard.rulesets.catalog import Catalog
from highcard.system.ruleset_files import is_ruleset_file, load_catalog, load_ruleset


@dataclass(frozen=True)
class RulesetFlag:
    # None without the flag. A name need only be known to the server.
    name: str | None = None
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, spec: str | None) -> "RulesetFlag":
        if spec and is_ruleset_file(spec):
            return cls(load_ruleset(spec).name, (spec,))
        return cls(spec)

    @property
    def catalog(self) -> Catalog:
        return load_catalog(self.files)

    @property
    def file_flags(self) -> list[str]:
        return [word for file in self.files for word in ("--ruleset", file)]

    def code_of(self, name: str) -> Ruleset | None:
        if name == CLASSIC:
            return self.catalog.named(name)
        return next((ruleset for ruleset in self.catalog if ruleset.name == name), None)
