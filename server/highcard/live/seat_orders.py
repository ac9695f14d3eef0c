"""What a remote player can ask of a table, each made safe to repeat."""

from hashlib import sha256

from highcard.errors import Refusal
from highcard.live.draft import Draft
from highcard.live.limits import Limits
from highcard.protocol import messages as protocol
from highcard.rules.commands import Join, Leave, Play, Resign
from highcard.rules.events import PlayerJoined
from highcard.rules.lookalike import look_alike
from highcard.rules.names import checked_name
from highcard.rules.seating import free_seat


def not_seated() -> Refusal:
    return Refusal("not_seated", "this connection holds no seat in the game; join first")


def join(
    request: protocol.Join, held: PlayerJoined | None, limits: Limits, draft: Draft
) -> PlayerJoined:
    game = draft.game
    # Salted with the game, so that the store does not show where one token was used twice.
    token_hash = sha256(f"{game.id}\n{request.token}".encode()).hexdigest()
    hashes = draft.table.secrets | draft.secrets
    resumed = next((e for e in game.entrants if e and hashes.get(e.seq) == token_hash), None)
    if held and held != resumed:
        raise Refusal("already_seated", "this connection holds another seat in the game")
    if resumed:
        return resumed
    if request.commitment not in (None, game.created.commitment):
        raise Refusal("wrong_commitment", "that is not this game's commitment")
    seat, name = free_seat(game), checked_name(request.name)
    for entrant in game.entrants:
        if entrant and look_alike(name, entrant.name):
            raise Refusal("name_taken", f"the name {name!r} looks like {entrant.name!r}")
    _count_seat_change(draft, limits)
    draft.run(Join(name, entropy=request.entropy))
    joined = game.entrants[seat]
    assert joined is not None
    draft.secrets[joined.seq] = token_hash
    return joined


def play(request: protocol.Play, holder: PlayerJoined, draft: Draft) -> int:
    seat, turn = _seat_of(holder, draft), request.turn
    try:
        return draft.run(Play(seat, turn, request.slot, "player"))[0].seq
    except Refusal:
        earlier = draft.table.play_of(seat, turn, draft.recorder.entries)
        if earlier is None:
            raise
    if earlier.by != "player":
        draft.table.player_returned(seat)
        raise Refusal("already_played", f"the clock played for this seat in turn {turn}")
    if earlier.slot != request.slot:
        raise Refusal("already_played", f"this seat played another slot in turn {turn}")
    return earlier.seq


def leave(holder: PlayerJoined, limits: Limits, draft: Draft) -> None:
    seat = _seat_of(holder, draft)
    _count_seat_change(draft, limits)
    draft.run(Leave(seat))


def resign(holder: PlayerJoined, draft: Draft) -> None:
    seat = _seat_of(holder, draft)
    if seat not in draft.game.resigned:
        draft.run(Resign(seat))


def _seat_of(holder: PlayerJoined, draft: Draft) -> int:
    if draft.game.entrants[holder.seat] != holder:
        raise not_seated()
    return holder.seat


def _count_seat_change(draft: Draft, limits: Limits) -> None:
    game = draft.game
    if game.status == "waiting" and game.seq - game.created.bots > limits.seat_changes:
        raise limits.reached("rate_limited", "seat_changes", "too many have joined and left")
