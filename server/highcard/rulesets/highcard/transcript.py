"""Transcripts, in the layout of rules version 1.

A transcript grows only at its end, so a live one is always the start of the final one.
"""

from collections.abc import Iterable

from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.evolve import begin, evolve
from highcard.rulesets.highcard.state import Game


def transcript(events: Iterable[e.Event]) -> str:
    return Transcriber().feed(events)


class Transcriber:
    """Turns a log into text as its events arrive, with or without their hidden fields."""

    def __init__(self) -> None:
        self.game: Game | None = None
        self._hands_hidden = False
        self._shuffled = False
        self._fresh_deck = ""
        self._announced = 0

    def feed(self, events: Iterable[e.Event]) -> str:
        """Take the next events, and return the text that they add."""
        lines: list[str] = []
        for event in events:
            if isinstance(event, e.GameCreated):
                self.game = begin(event)
                continue
            if self.game is None:
                raise ValueError("a log starts with game_created")
            evolve(self.game, event)
            if isinstance(event, e.GameAborted):
                lines.append(f"Aborted: {event.reason}")
            elif self.game.created.kind == "game":
                lines += self._game_lines(self.game, event)
            else:
                lines += self._dealing_lines(self.game, event)
        return "".join(f"{line}\n" for line in lines)

    def _game_lines(self, game: Game, event: e.Event) -> list[str]:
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
            case e.PlayerResigned():
                lines.append(f"{event.name} resigns")
            case e.GameFinished():
                return [_result(game, event)]
        if self._announced < game.turn <= game.turns and _is_dealt(game, event):
            self._announced = game.turn
            lines.append(table_line(game, game.turn))
        return lines

    def _outcome(self, game: Game) -> list[str]:
        number, turn = len(game.history), game.history[-1]
        lines = [table_line(game, number, turn.winner)]
        if self._hands_hidden:
            plays = zip(game.players, turn.cards, strict=True)
            cards = " - ".join(f"{player.name} {card}" for player, card in plays)
            lines.append(f"{number}) Played: {cards}")
        return [*lines, ""]

    def _dealing_lines(self, game: Game, event: e.Event) -> list[str]:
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


def table_line(game: Game, turn: int, winner: int | None = None) -> str:
    seats = (player.describe(won_turn=seat == winner) for seat, player in enumerate(game.players))
    return f"{turn}) {' - '.join(seats)}"


def _is_dealt(game: Game, last: e.Event) -> bool:
    """Whether the turn can be played: the last one is scored and nobody is owed a card."""
    if isinstance(last, e.TurnResolved) and last.winner is not None:
        return False
    return game.deck.is_empty() or game.players[-1].slots.count(None) == 0


def _result(game: Game, finished: e.GameFinished) -> str:
    first = finished.winners[0]
    if len(finished.winners) > 1:
        return f"Tie {finished.scores[first]}"
    return f"Winner {game.players[first].name} {finished.scores[first]}"
