"""Laying a scene out. The classic game is face to face for two seats, and a row a seat for more."""

from typing import Final

from rich.text import Text

from highcard_clients.phrases import name_of
from highcard_clients.tui import palette as ink
from highcard_clients.tui.drawing import (
    CARD_HEIGHT,
    CARD_WIDTH,
    Block,
    beside,
    centred,
    chip,
    fit,
    shortened,
    spread,
)
from highcard_clients.tui.pile_layouts import PileScene, lay_out_piles
from highcard_clients.tui.scene import BY_CLOCK, Scene

_PANEL: Final = 25
_HISTORY: Final = 22
_DUEL_HEIGHT: Final = 3 * CARD_HEIGHT + 1
_HAND: Final = 3 * CARD_WIDTH + 2
# A row of the roster, apart from its name and its bar.
_ROSTER: Final = 39


def lay_out(scene: Scene | PileScene, width: int, height: int) -> Block:
    if not scene.game.turn:
        lines = spread([_seating(scene)], height)
    elif isinstance(scene, PileScene):
        lines = lay_out_piles(scene, width, height)
    elif len(scene.game.players) == 2 and height >= _DUEL_HEIGHT:
        lines = _duel(scene, width, height)
    else:
        lines = _round_table(scene, width, height)
    return [centred(line, width) for line in lines]


def _seating(scene: Scene | PileScene) -> Block:
    free = fit(Text("○ free", ink.FAINT), 24)
    return [
        scene.name(seat, 24) if entrant else free
        for seat, entrant in enumerate(scene.game.entrants)
    ]


def _duel(scene: Scene, width: int, height: int) -> Block:
    near = scene.near if scene.viewer is None else scene.viewer
    far = 1 - near
    history = scene.game.history
    verdict = [Text(), Text(f"Turn {len(history)}" if history else "", ink.FAINT)]
    verdict.append(fit(scene.last_result(_PANEL), _PANEL))
    played = beside([scene.last_card(far), scene.last_card(near)], gap=3)
    played.append(Text(" " * 3).join(_caption(scene, seat) for seat in (far, near)))
    table = spread(
        [
            beside([_panel(scene, far), scene.hand(far)], gap=2),
            beside([verdict, [centred(line, _HAND) for line in played]], gap=2),
            beside([_panel(scene, near), scene.hand(near)], gap=2),
        ],
        height,
    )
    if width < _PANEL + _HAND + _HISTORY + 7:
        return table
    top = next(row for row, line in enumerate(table) if line)
    return beside([table, [Text()] * top + _history(scene, far, near, len(table) - top)], gap=5)


def _panel(scene: Scene, seat: int) -> Block:
    score = Text.assemble((f"{scene.game.scores[seat]:<5}", "bold"), scene.state(seat))
    return [Text(), scene.name(seat, _PANEL), score, scene.score_bar(seat, _PANEL - 3)]


def _caption(scene: Scene, seat: int) -> Text:
    name = "you" if seat == scene.viewer else name_of(scene.game, seat)
    turn = len(scene.game.history)
    if (turn, seat) in scene.clock_plays:
        return centred(Text(f"{BY_CLOCK} clock", ink.ALARM), CARD_WIDTH)
    return centred(Text(shortened(name, CARD_WIDTH) if turn else "", ink.FAINT), CARD_WIDTH)


def _history(scene: Scene, far: int, near: int, height: int) -> Block:
    lines = [fit(Text("Turns", ink.FAINT), _HISTORY)]
    for number, turn in list(enumerate(scene.game.history, 1))[::-1][: height - 1]:
        points = sum(card.points for card in turn.cards)
        gain = "tie" if turn.winner is None else f"{'▲' if turn.winner == far else '▼'} {points}"
        cards = (_played(scene, number, seat) for seat in (far, near))
        lines.append(Text.assemble((f"{number:>3}  ", ink.FAINT), *cards, f" {gain}"))
    return lines


def _played(scene: Scene, number: int, seat: int) -> Text:
    turn = scene.game.history[number - 1] if number else None
    card = chip(turn.cards[seat], lit=turn.winner == seat) if turn else chip(None)
    return Text.assemble(card, scene.clock_mark(number, seat))


def _round_table(scene: Scene, width: int, height: int) -> Block:
    seats = range(len(scene.game.players))
    roster = _roster(scene, width)
    hand = [] if scene.viewer is None or scene.game.ending else scene.hand(scene.viewer)
    verdict = [scene.last_result(width)]
    played = beside([[*scene.last_card(seat), _caption(scene, seat)] for seat in seats])
    has_room = len(roster) + len(hand) + CARD_HEIGHT + 2 <= height
    is_wide = played[0].cell_len <= width
    return spread([roster, played + verdict if has_room and is_wide else verdict, hand], height)


def _roster(scene: Scene, width: int) -> Block:
    game = scene.game
    longest = max(Text(name_of(game, seat)).cell_len for seat in range(len(game.players)))
    # On a narrow screen the names matter more than the bars.
    names = max(10, min(longest + 10, max(width - _ROSTER - 10, min(20, width - _ROSTER - 1))))
    bar = max(1, min(20, width - _ROSTER - names - 2))
    heading = f"{'':{names}}  {'':8}  {'Hand':11}  Last   Score {'':{bar}}"
    lines = [Text(heading, ink.FAINT)]
    for seat in scene.standings():
        score, last = game.scores[seat], _played(scene, len(game.history), seat)
        cells = [scene.name(seat, names), fit(scene.state(seat), 8), scene.small_hand(seat), last]
        total = Text.assemble((f"{score:>6} ", "bold"), scene.score_bar(seat, bar))
        lines.append(Text("  ").join([*cells, total]))
    return lines
