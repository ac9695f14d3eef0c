"""Transcripts, in the layout of rules version 1.

A transcript grows only at its end, so a live one is always the start of the final one.
"""

from collections.abc import Iterable

from highcard.game.events import GameAborted, GameFinished, PlayerResigned
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.state import ClassicGame
from highcard.streams.stream import Event


class ClassicTranscriber:
    def __init__(self) -> None:
        self.game: ClassicGame | None = None
        self._hands_hidden = False
        self._shuffled = False
        self._fresh_deck = ""
        self._announced = 0

    def feed(self, events: Iterable[Event]) -> str:
        lines: list[str] = []
        for event in events:
            if isinstance(event, e.ClassicCreated):
                self.game = ClassicGame.begin(event)
                continue
            if self.game is None:
                raise ValueError("a log starts with game_created")
            self.game.evolve(event)
            if isinstance(event, GameAborted):
                lines.append(f"Aborted: {event.reason}")
            elif self.game.created.kind == "game":
                lines += self._game_lines(self.game, event)
            else:
                lines += self._dealing_lines(self.game, event)
        return "".join(f"{line}\n" for line in lines)

    def _game_lines(self, game: ClassicGame, event: Event) -> list[str]:
        lines: list[str] = []
        match event:
            case e.DeckRestocked():
                self._fresh_deck = str(game.deck)
            case e.DeckShuffled(cards=None):
                self._hands_hidden = True
            case e.DeckShuffled():
                lines += [self._fresh_deck, "", str(game.deck), ""]
            case e.TurnResolved(winner=None) | e.ScoreChanged():
                lines += self._outcome(game)
            case PlayerResigned():
                lines.append(f"{event.name} resigns")
            case GameFinished():
                return [_result(game, event)]
        if self._announced < game.turn <= game.turns and _is_dealt(game, event):
            self._announced = game.turn
            lines.append(table_line(game, game.turn))
        return lines

    def _outcome(self, game: ClassicGame) -> list[str]:
        number, turn = len(game.history), game.history[-1]
        lines = [table_line(game, number, turn.winner)]
        if self._hands_hidden:
            plays = zip(game.players, turn.cards, strict=True)
            cards = " - ".join(f"{player.name} {card}" for player, card in plays)
            lines.append(f"{number}) Played: {cards}")
        return [*lines, ""]

    def _dealing_lines(self, game: ClassicGame, event: Event) -> list[str]:
        if isinstance(event, e.DeckRestocked | e.DeckShuffled):
            self._shuffled = isinstance(event, e.DeckShuffled)
        if not (isinstance(event, e.CardDealt) and game.deck.is_empty()):
            return []
        gap = [""] if self._announced else []
        self._announced += 1
        if game.created.kind == "deck":
            return [*gap, " ".join(f"{card.long} /" for card in game.hands[0])]
        state = "SHUFFLED" if self._shuffled else "unshuffled"
        return [*gap, f"Here are our hands, from {state} deck:", *map(str, game.hands)]


def table_line(game: ClassicGame, turn: int, winner: int | None = None) -> str:
    seats = (player.describe(won_turn=seat == winner) for seat, player in enumerate(game.players))
    return f"{turn}) {' - '.join(seats)}"


def _is_dealt(game: ClassicGame, last: Event) -> bool:
    """Whether the turn can be played: the last one is scored and nobody is owed a card."""
    if isinstance(last, e.TurnResolved) and last.winner is not None:
        return False
    return game.deck.is_empty() or game.players[-1].slots.count(None) == 0


def _result(game: ClassicGame, finished: GameFinished) -> str:
    first = finished.winners[0]
    if len(finished.winners) > 1:
        return f"Tie {finished.scores[first]}"
    return f"Winner {game.players[first].name} {finished.scores[first]}"
