"""A bot, and a game against the server's best. Start `highcard serve` first."""

import asyncio

from highcard import SeatView
from highcard_clients.sdk import Client


def thrifty(view: SeatView) -> int:
    """Play the best card if it is likely to win, and otherwise throw the worst away."""
    cards = sorted(view.playable, key=lambda choice: choice[1])
    (worst, _), (best, card) = cards[0], cards[-1]
    return best if card.points >= 9 else worst


async def main() -> None:
    async with Client() as client:
        seat = await client.join(await client.create(bots=["counter"]), "Thrifty")
        game = await seat.play_with(thrifty)
        print("Thrifty {}, counter {}".format(*game.scores))


if __name__ == "__main__":
    asyncio.run(main())
