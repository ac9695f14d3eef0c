"""A review in words. It never calls a play a mistake: its player could not see the other cards."""

import msgspec

from highcard.rulesets.highcard.review import Review, Swing
from highcard.text.wording import counted, one_line


def headline(review: Review) -> str:
    """Say in one sentence how the deal and the play made the margin of the two best scores."""
    if not review.turns:
        return "No turn was played, so there is nothing to review."
    names, scores = seat_names(review), review.scores
    two = sorted(range(len(scores)), key=lambda seat: -scores[seat])[:2]
    ahead, behind = sorted(two, key=lambda seat: -review.deal[seat])
    deal = round(review.deal[ahead] - review.deal[behind])
    # Taken from the real margin, so that the two rounded figures add up to it.
    play = scores[ahead] - scores[behind] - deal
    gainer = names[ahead if play > 0 else behind]
    if deal:
        rival = f" than to {names[behind]}" if len(scores) > 2 else ""
        cards = f"{counted(deal, 'point')} more to {names[ahead]}{rival}"
    else:
        cards = "the same to " + (
            f"{names[ahead]} and {names[behind]}" if len(scores) > 2 else "both"
        )
    if not play:
        effect = "and the play changed nothing"
    elif not deal:
        effect = f"and the play gained {gainer} {counted(abs(play), 'point')}"
    elif play > 0:
        effect = f"and the play added {play}"
    elif -play <= deal:
        effect = f"and the play won {-play} back for {gainer}"
    else:
        effect = f"but the play gained {gainer} {-play}"
    opening = f"In the {counted(review.turns, 'turn')} played, the" if review.cut_short else "The"
    return f"{opening} cards were worth {cards}, {effect}."


def swing_sentence(review: Review, swing: Swing) -> str:
    names = seat_names(review)
    plays = ", ".join(
        f"{name} {card}{' (by the clock)' if swing.turn in by_clock else ''}"
        for name, card, by_clock in zip(names, swing.cards, review.clock_plays, strict=True)
    )
    moved = counted(round(swing.points), "point")
    return f"Turn {swing.turn} swung {moved} to {names[swing.seat]}: {plays}."


def seat_names(review: Review) -> list[str]:
    """Return a name for each seat that no other seat has, and that is safe to print."""
    return [
        one_line(name if review.names.count(name) == 1 else f"{name} (seat {seat})")
        if name
        else f"seat {seat}"
        for seat, name in enumerate(review.names)
    ]


def review_json(review: Review) -> bytes:
    return msgspec.json.encode({**msgspec.structs.asdict(review), "headline": headline(review)})
