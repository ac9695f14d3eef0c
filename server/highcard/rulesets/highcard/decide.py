"""Turn a command into events, or refuse it. Deciding changes nothing."""

from highcard.cards.shuffles import MAX_SEED
from highcard.errors import Refusal
from highcard.game import commands as c
from highcard.game import limits, seating
from highcard.game.dealer import Dealer
from highcard.game.names import is_inert
from highcard.rulesets.highcard import dealing, turns
from highcard.rulesets.highcard.events import Event, GameAborted, GameCreated
from highcard.rulesets.highcard.state import Game
from highcard.rulesets.highcard.versions import LATEST, Versions, is_known


def create(
    game_id: str, settings: c.Settings, at: str, dealer: Dealer, versions: Versions = LATEST
) -> GameCreated:
    """Return the first event of a game. One that is decided again keeps its own versions."""
    if not is_known(versions):
        raise Refusal(
            "bad_request", f"no release has had format {versions.format} and rules {versions.rules}"
        )
    _check(settings)
    return GameCreated(
        seq=1,
        at=at,
        game=game_id,
        kind=settings.kind,
        format=versions.format,
        rules=versions.rules,
        seats=settings.seats,
        packs=settings.packs,
        bots=settings.bots,
        shuffle=settings.shuffle,
        clock_ms=settings.clock_ms,
        pace_ms=settings.pace_ms,
        unlisted=settings.unlisted,
        open=settings.kind != "game"
        or settings.seed is not None
        or settings.bots == settings.seats,
        commitment=dealer.commitment(game_id),
        seed=settings.seed,
        repeat_packs=settings.repeat_packs,
    )


def settings_of(created: GameCreated) -> c.Settings:
    return c.Settings(**{name: getattr(created, name) for name in c.Settings.__struct_fields__})


def decide(game: Game, command: c.Command, at: str, dealer: Dealer) -> list[Event]:
    """Return the events that a command causes, numbered on from the game's last."""
    if isinstance(command, c.Play):
        return turns.play(game, command, at, dealer)
    if isinstance(command, c.Join):
        return seating.join(game, command, at, dealer)
    if isinstance(command, c.Leave):
        return seating.leave(game, command, at)
    if isinstance(command, c.Resign):
        return turns.resign(game, command, at, dealer)
    if isinstance(command, c.DealOut):
        return dealing.deal_out(game, at, dealer)
    if game.ending:
        raise Refusal("game_over", "the game has ended")
    if not (0 < len(command.reason) <= limits.MAX_REASON_LENGTH and is_inert(command.reason)):
        raise Refusal("bad_request", "the reason for an abort is one short line of text")
    return [GameAborted(game.seq + 1, at, command.reason, dealer.secret)]


def _check(settings: c.Settings) -> None:
    kind, seats = settings.kind, settings.seats
    fewest = limits.MIN_SEATS if kind == "game" else 1
    _within("seats", seats, fewest, 1 if kind == "deck" else limits.MAX_SEATS)
    _within("packs", settings.packs, 1, limits.MAX_PACKS)
    _within("the number of bots", settings.bots, 0, seats if kind == "game" else 0)
    _within("the clock in milliseconds", settings.clock_ms, 0, limits.MAX_CLOCK_SECONDS * 1000)
    _within("the pace in milliseconds", settings.pace_ms, 0, limits.MAX_PACE_SECONDS * 1000)
    if settings.repeat_packs is not None:
        if kind != "deck":
            raise Refusal("bad_request", "only `deck` is repeated with other packs")
        _within("packs", settings.repeat_packs, 1, limits.MAX_PACKS)
    if settings.seed is None:
        if settings.shuffle != "fair":
            raise Refusal("bad_request", f"the {settings.shuffle} shuffle needs a seed")
        return
    _within("the seed", settings.seed, 1, MAX_SEED)
    if kind == "game" and seats - settings.bots > 1:
        raise Refusal(
            "bad_request", "a seed gives the deck away, so it allows at most one remote seat"
        )


def _within(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise Refusal("bad_request", f"{what} must be from {least} to {most}, not {value}")
