"""The holder of a game's secret, which fixes the order of the cards."""

from collections.abc import Sequence

from highcard.cards.shuffles import fair_shuffle, mix, seeded_shuffle
from highcard.game.events import GameCreated


class Dealer:
    __slots__ = ("secret",)

    def __init__(self, secret: str) -> None:
        """Take 256 random bits, as lower-case hex."""
        self.secret = secret

    def commitment(self, game_id: str) -> str:
        return mix("highcard commitment v1", game_id, self.secret).hex()

    def shuffled(
        self,
        created: GameCreated,
        cards: Sequence[str],
        number: int = 0,
        entropy: Sequence[str] = (),
    ) -> tuple[str, ...]:
        """Return cards' codes after the game's shuffle `number` (from 0). Both lists are top first.

        `entropy` is by seat, and empty for a seat that sent none.
        """
        codes = list(reversed(cards))
        if created.seed is None:
            key = mix("highcard shuffle v1", self.secret, created.game, str(number), *entropy)
            fair_shuffle(codes, key)
        else:
            seeded_shuffle(codes, created.shuffle, (created.seed + number) % 2**32)
        return tuple(reversed(codes))
