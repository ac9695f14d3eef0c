"""Checking a classic game: the two decks, the points, the turns and the result."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from highcard.teaching import decks
from highcard.teaching.decks import GAME, PACK, codes_of
from highcard.teaching.findings import Faults
from highcard.teaching.output import Output, Shown, quoted
from highcard.teaching.play import TRUE_POINTS, Referee
from highcard.teaching.result import check_result
from highcard.teaching.table_lines import PrintedTurn, TableLine, pair_lines
from highcard.text.wording import counted

EXAMPLE_LINE = "1) North  3S[3] 5C[5] 4S[4] (0) - South  9D[9] 2S[2] 10H[10] (0)"


def check_game(
    output: Output,
    cards: list[Shown],
    lines: list[TableLine],
    seed: int | None,
    names: Sequence[str] | None,
    faults: Faults,
) -> list[str]:
    """Return the shuffled deck, top first, if it was printed."""
    _check_points(cards, lines, faults)
    opening = [card for card in cards if not lines or card.start < lines[0].start]
    deck = _check_decks(output, opening, lines, seed, faults)
    points = {card.code: card.points for card in reversed(cards) if card.points is not None}
    turns = list(pair_lines(lines, faults))
    referee = Referee(deck, points, faults)
    last = _check_turns(turns, referee, faults)
    is_over = bool(last and _is_over(last.after, referee, faults))
    if not is_over:
        _report_early_end(output, last, len(deck or GAME.fresh()) // 2, referee, faults)
    elif last and lines[-1] is not last.after:
        _report_extra_turn(
            last, next(line for line in lines if line.start > last.after.end), faults
        )
    if lines and len(lines[-1].seats) == 2:
        check_result(
            output, lines[-1], faults, is_due=is_over and bool(last and lines[-1] is last.after)
        )
    if names and turns:
        _check_seating(turns[0], names, faults)
    return deck or []


def _check_seating(first: PrintedTurn, names: Sequence[str], faults: Faults) -> None:
    """Other names are only a layout, but a player in the other's seat has the other's game."""
    one, other = (name.casefold() for name in names)
    shown = [seat.name for seat in first.before.seats]
    if one != other and (shown[0].casefold() == other or shown[1].casefold() == one):
        wanted, found = " and ".join(names), quoted(" and ".join(shown))
        message = (
            f"The players should be {wanted}, in that order, not {found}. Each has the other's "
            "cards and score, so unless it is a tie the other player won."
        )
        faults.add("deal", first.number, first.before.line, wanted, found, message)


def _check_points(cards: Sequence[Shown], lines: Sequence[TableLine], faults: Faults) -> None:
    for card in cards:
        if card.points != (points := TRUE_POINTS.get(card.code, card.points)):
            at = bisect_right(lines, card.start, key=attrgetter("end"))
            in_turn = at < len(lines) and lines[at].start <= card.start
            turn = (lines[at].number or at // 2 + 1) if in_turn else None
            expected = f"{card.code}[{points}]"
            message = (
                f"{card} should be {expected}. An ace is worth 15 points, a jack, queen or king "
                "10, and any other card its number."
            )
            faults.add("points", turn, card.line, expected, str(card), message)
            return


def _check_decks(
    output: Output, cards: list[Shown], lines: list[TableLine], seed: int | None, faults: Faults
) -> list[str] | None:
    printed = decks.split_decks(output, cards, [PACK, PACK])
    first_turn = lines[0].line if lines else None
    dealt = {card.code for card in lines[0].cards} if lines else set()
    # A deck by itself is the shuffled one if the hands come from it.
    if not printed or (len(printed) == 1 and dealt == set(codes_of(printed[0][:6]))):
        decks.report_missing(
            "deck_order", output, printed[0][0].line if printed else first_turn, faults
        )
        fresh = GAME.fresh()
    else:
        fresh = codes_of(printed[0])
        decks.check_fresh(printed.pop(0), 1, GAME, faults)
    if not printed:
        decks.report_missing("shuffle", output, first_turn, faults)
        return None
    shuffled = printed[0]
    # To print both decks from the bottom is one mistake, which the fresh deck has shown.
    if fresh == GAME.fresh()[::-1] and dealt == set(codes_of(shuffled[-6:])):
        fresh, shuffled = fresh[::-1], shuffled[::-1]
    decks.check_shuffled(shuffled, fresh, seed, GAME, faults)
    return codes_of(shuffled)


def _check_turns(turns: list[PrintedTurn], referee: Referee, faults: Faults) -> PrintedTurn | None:
    """Return the last turn that belongs to the game."""
    last = None
    for turn in turns:
        if last and _is_over(last.after, referee, faults) and not _is_playable(turn, faults):
            break
        due = last.number + 1 if last else 1
        skipped = turn.number - due
        if skipped > 0 and not (last and referee.follows(last.after, turn)):
            found = f"turn {turn.number}"
            message = f"Turn {due} is missing, or cannot be read: {found} comes in its place."
            faults.add("turns", None, turn.before.line, f"turn {due}", found, message)
            referee.skip(skipped, is_dealt=last is not None)
        else:
            _check_numbers(turn, due, faults)
            if last:
                referee.check_draw(last.after, turn)
            else:
                referee.check_deal(turn, turns[1] if len(turns) > 1 else None)
        referee.check_play(turn)
        last = turn
    return last


def _check_numbers(turn: PrintedTurn, due: int, faults: Faults) -> None:
    for line in (turn.before, turn.after):
        if line.number not in (None, due):
            message = f"This should be turn {due}: turns count from 1, and each has two lines."
            found = f"turn {line.number}"
            faults.add("turns", line.number, line.line, f"turn {due}", found, message)


def _is_over(last: TableLine, referee: Referee, faults: Faults) -> bool:
    has_run_out = not all(any(seat.hand) for seat in last.seats)
    return has_run_out and (not referee.deck or "draw" in faults or "deal" in faults)


def _is_playable(turn: PrintedTurn, faults: Faults) -> bool:
    """A program that draws late has empty hands for a moment, and then plays on."""
    return "draw" in faults and all(any(seat.hand) for seat in turn.before.seats)


def _report_early_end(
    output: Output, last: PrintedTurn | None, due: int, referee: Referee, faults: Faults
) -> None:
    played = last.number if last else 0
    if played >= due and ("choice" in faults or "draw" in faults):
        # Every turn is there; it is the earlier fault that has left cards over.
        return
    if last:
        rest = output.text[last.after.end :]
        line = output.line_at(len(output.text) - len(rest.lstrip()))
        message = f"The output stops in turn {played + 1} of {due}. {output.quote_ending()}"
        # The cards that are drawn after the last turn shown are still in the deck.
        if referee.deck is not None and len(referee.deck) <= 2:
            message += " Play goes on when the deck is empty, until the hands are empty too."
    else:
        line = output.last_line
        message = (
            f"The output holds no whole turn. {output.quote_ending()} "
            f"A turn is two lines like this: {EXAMPLE_LINE}"
        )
    turns = counted(due, "turn"), counted(played, "turn")
    faults.add("turns", None, min(line, output.last_line), *turns, message)


def _report_extra_turn(last: PrintedTurn, extra: TableLine, faults: Faults) -> None:
    number = last.number + 1 if extra.number is None else extra.number
    message = f"The game ends with turn {last.number}, when the hands are empty, but it goes on."
    faults.retract("turns", extra.line)
    faults.add("turns", number, extra.line, "the result", f"turn {number}", message)
