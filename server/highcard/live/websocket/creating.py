"""The operation `create`."""

from math import ceil
from typing import Final

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC, Join, Settings
from highcard.game.names import checked_name
from highcard.game.options import checked_options
from highcard.game.ruleset import Ruleset
from highcard.live.sending.caller import Caller
from highcard.live.tables.commands import refuse_look_alike
from highcard.live.tables.names import NameCheck
from highcard.live.tables.tables import Tables
from highcard.protocol import messages as p
from highcard.rulesets.catalog import Catalog
from highcard.streams.chain import canonical
from highcard.streams.signing import Signer
from highcard.streams.stream import game_id_from

_UNGUESSABLE: Final = 16


class Creating:
    def __init__(self, tables: Tables, names: NameCheck, signer: Signer, rulesets: Catalog) -> None:
        self._tables = tables
        self._names = names
        self._signer = signer
        self._rulesets = rulesets

    async def create(self, request: p.Create, caller: Caller) -> p.Created:
        ruleset = self._rulesets.named(request.ruleset)
        settings, bots = settings_of(request, ruleset), _bots_of(request, ruleset)
        for bot in request.bots:
            await self._names.check_bot(checked_name(_name_of(bot)))
        if request.host is not None:
            host = checked_name(request.host)
            refuse_look_alike(host, [bot.name for bot in bots])
            await self._names.check_name(host, request.host_key)
        game_id = None
        if request.request:
            retry = canonical(["create", request.request, settings, bots])
            game_id = game_id_from(self._signer.derive(retry))
        created = await self._tables.create(settings, bots, caller.address, game_id=game_id)
        return p.Created(request.id, True, *created)


def settings_of(request: p.Create, ruleset: Ruleset) -> Settings:
    if request.unlisted and request.request and len(request.request) < _UNGUESSABLE:
        what = f"at least {_UNGUESSABLE} random characters"
        raise Refusal("bad_request", f"an unlisted table's `request` leads to it, so send {what}")
    # The classic game's one option also has a field of its own, and its seeds another shuffle.
    packs = {} if request.packs == 1 else {"packs": request.packs}
    is_gcc = request.seed and ruleset.name == CLASSIC
    return Settings(
        ruleset=ruleset.name,
        options=checked_options(ruleset.name, ruleset.options, packs | request.options),
        seats=request.seats or ruleset.usual_seats,
        bots=len(request.bots),
        shuffle=request.shuffle or ("gcc" if is_gcc else "fair"),
        seed=request.seed,
        clock_ms=milliseconds(request.clock),
        pace_ms=milliseconds(request.pace),
        unlisted=request.unlisted,
    )


def _bots_of(request: p.Create, ruleset: Ruleset) -> list[Join]:
    for bot in request.bots:
        ruleset.strategy_named(bot.strategy)
    return [Join(_name_of(bot), bot.strategy) for bot in request.bots]


def _name_of(bot: p.BotSeat) -> str:
    return bot.strategy if bot.name is None else bot.name


def milliseconds(seconds: float) -> int:
    # Upwards, so that a very short clock does not become no clock.
    return ceil(round(seconds * 1000, 6)) or int(seconds > 0)
