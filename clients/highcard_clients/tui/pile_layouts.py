"""Laying out a game of any ruleset, from its piles' hints: the grandest layout that fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Final

from rich.text import Text

from highcard.cards.card import FACE_DOWN
from highcard.engine.cards import CARDS
from highcard.engine.state import PileGame, in_hand_order
from highcard.text.wording import counted, one_line
from highcard_clients.phrases import name_of
from highcard_clients.pile_words import face_up, notes_of
from highcard_clients.tui import palette as ink
from highcard_clients.tui.beats import Beat, with_pips
from highcard_clients.tui.drawing import (
    CARD_HEIGHT,
    CARD_WIDTH,
    AnyCard,
    Block,
    beside,
    card_block,
    centred,
    chip,
    fit,
    flow,
    shortened,
    spread,
    suit_run,
)
from highcard_clients.tui.picker import Picker
from highcard_clients.tui.scene import Seating

_SIDE: Final = 19
_PLATE_HEIGHT: Final = 3
_WIDEST_TABLE: Final = 110
_MOST_IN_A_RING: Final = 6
# How much of a covered card shows, at best and at least; and how many of its rows.
_STEPS: Final = (5, 4, 3)
_CROPPED: Final = 3
_BACKS_DRAWN: Final = 13
_DOT: Final = Text(" · ", ink.FAINT)


@dataclass(frozen=True, kw_only=True)
class PileScene(Seating[PileGame]):
    beat: Beat
    picker: Picker | None = None

    def seats_from_near(self) -> list[int]:
        near, seats = self.near if self.viewer is None else self.viewer, self.game.created.seats
        return [(near + step) % seats for step in range(seats)]

    def cards_in(self, pile: str) -> Sequence[AnyCard]:
        """Return a pile's cards, with backs for those that are not seen."""
        if (cards := face_up(self.game, pile)) is not None:
            return cards
        shown = sorted((CARDS[code] for code in self.beat.shown.get(pile, ())), key=in_hand_order)
        return [*[FACE_DOWN] * (len(self.game.cards[pile]) - len(shown)), *shown]


def hand_of(game: PileGame, seat: int) -> str | None:
    """Return the pile that a seat holds, which is its first that looks like a hand."""
    hands = (id for id, pile in game.piles.items() if (pile.seat, pile.look) == (seat, "hand"))
    return next(hands, None)


def lay_out_piles(scene: PileScene, width: int, height: int) -> Block:
    if scene.game.ending and scene.connected is not None:
        return spread([score_sheet(scene, width, height)], height)
    blocks: list[Block] = []
    for blocks in _layouts(scene, min(width, _WIDEST_TABLE)):
        lines = [line for block in blocks for line in block]
        if len(lines) <= height and all(line.cell_len <= width for line in lines):
            return spread(blocks, height)
    # The player's own cards are the last to go.
    return lines[-height:]


def score_sheet(scene: Seating[PileGame], width: int, height: int) -> Block:
    """Draw a row for each seat, with as many of the latest scorings as fit."""
    game = scene.game
    names = min(32, max(Text(name_of(game, seat)).cell_len for seat in scene.standings()) + 10)
    column = max(5, *(len(str(one)) + 2 for row in (*game.score_sheet, game.scores) for one in row))
    room = max(0, (width - names - 22) // column)
    rows = list(enumerate(game.score_sheet, 1))[max(0, len(game.score_sheet) - room) :]
    numbers = "".join(f"{number:>{column}}" for number, _ in rows)
    lines = [Text(f"{'':{names}}{numbers}{'Total':>{column + 3}}{'':10}", ink.FAINT)]
    for seat in scene.standings():
        points = "".join(f"{row[seat] or '·':>{column}}" for _, row in rows)
        total = (f"{game.scores[seat]:>{column + 3}}  ", "bold")
        state = fit(scene.mark(seat), 8)
        lines += [Text()] * (height > 3 * game.created.seats)
        lines.append(Text.assemble(scene.name(seat, names), points, total, state))
    goal = f"The {'lowest' if game.created.lowest_wins else 'highest'} score wins"
    return [*lines, Text(), Text(goal, ink.FAINT)]


def _layouts(scene: PileScene, width: int) -> Iterator[list[Block]]:
    near, *others = scene.seats_from_near()
    cards, news = _middle(scene), _news(scene, width)
    if len(others) < _MOST_IN_A_RING:
        top, band = _ring(scene, others, cards, width)
        for rows in (CARD_HEIGHT, _CROPPED):
            yield [top, band + news, _own(scene, near, width, rows)]
    roster = [_row(scene, seat, width) for seat in others]
    chips = _small_middle(scene, width)
    for middle, rows in ((cards, CARD_HEIGHT), (cards, _CROPPED), (chips, _CROPPED), (chips, 0)):
        yield [roster, middle + news, _own(scene, near, width, rows)]


def _ring(scene: PileScene, others: list[int], middle: Block, width: int) -> tuple[Block, Block]:
    """Seat the others clockwise: one on the left, one on the right, and the rest across."""
    sides = [others[0], others[-1]] if len(others) > 1 else []
    across = others[1:-1] if sides else others
    each = min(2 * _SIDE, (width - 2) // max(1, len(across)) - 2)
    plates = [_plate(scene, seat, each) for seat in across]
    top = beside([[centred(line, each) for line in plate] for plate in plates], 2) if plates else []
    if not sides:
        return top, middle
    side = max(_SIDE, width // 4 - 2)
    between = max([width - 2 * side - 2, *(line.cell_len for line in middle)])
    left, right = ([Text(), *_plate(scene, seat, side)] for seat in sides)
    left, right = ([centred(line, side) for line in plate] for plate in (left, right))
    return top, beside(
        [left, [centred(line, between) for line in middle] or [Text(" " * between)], right], 0
    )


def _plate(scene: PileScene, seat: int, width: int) -> Block:
    hand = hand_of(scene.game, seat)
    held = flow(_in_brief(scene, hand), width, Text(" ")) if hand else []
    lines = [_heading(scene, seat, width), *held, *flow(_facts(scene, seat), width, _DOT)]
    return lines + [Text()] * (_PLATE_HEIGHT - len(lines))


def _row(scene: PileScene, seat: int, width: int) -> Text:
    hand = hand_of(scene.game, seat)
    held = Text(" ").join(_in_brief(scene, hand) if hand else [])
    held.pad_right(max(0, 12 - held.cell_len))
    parts = [fit(_heading(scene, seat, _SIDE + 5), _SIDE + 5), held, _DOT.join(_facts(scene, seat))]
    return fit(Text("  ").join(parts), min(width - 2, max(76, width - 20)))


def _heading(scene: PileScene, seat: int, width: int) -> Text:
    game, points = scene.game, scene.beat.points
    gain = f" {points[seat]:+}" if points and points[seat] else ""
    score = Text.assemble((f"  {game.scores[seat]}", "bold"), (gain, f"bold {ink.GOLD}"))
    is_asked = seat in game.prompts and not game.ending
    name = scene.name(seat, width - score.cell_len - 2)
    name.rstrip()
    if is_asked:
        name.stylize(ink.GOLD, 0 if scene.connected is None else 2)
    return Text.assemble(("▸ " if is_asked else "  ", f"bold {ink.GOLD}"), name, score)


def _facts(scene: PileScene, seat: int) -> list[Text]:
    """Return a seat's state, its notes, and its piles other than the hand."""
    game, hand = scene.game, hand_of(scene.game, seat)
    piles = [id for id, pile in game.piles.items() if pile.seat == seat and id != hand]
    facts = [scene.mark(seat), *(Text(with_pips(note), ink.SKY) for note in notes_of(game, seat))]
    facts += [part for pile in piles if game.cards[pile] for part in _named(scene, pile)]
    return [fact for fact in facts if fact]


def _named(scene: PileScene, pile: str) -> list[Text]:
    cards, made = scene.cards_in(pile), scene.game.piles[pile]
    name = Text(f"{_label(pile)}: ", ink.FAINT)
    if all(card is FACE_DOWN for card in cards) or (made.look == "stack" and made.seat is not None):
        return [name + Text(counted(len(cards), "card"), ink.FAINT)]
    if made.look == "stack":
        return [Text.assemble(name, chip(cards[-1]), (f" on {len(cards) - 1}", ink.FAINT))]
    runs = [cards[at : at + 4] for at in range(0, len(cards), 4)]
    first, *rest = (Text(" ").join(map(chip, run)) for run in runs)
    return [name + first, *rest]


def _in_brief(scene: PileScene, hand: str) -> list[Text]:
    cards = scene.cards_in(hand)
    backs = sum(card is FACE_DOWN for card in cards)
    hidden = Text.assemble(("▮" * min(backs, _BACKS_DRAWN), ink.BACK_INK), (f" {backs}", ink.FAINT))
    suits = groupby(cards[backs:], key=lambda card: card.suit)
    return [hidden] * bool(backs) + [suit_run(list(run)) for _, run in suits] or [Text()]


def _common(scene: PileScene) -> tuple[list[str], list[str]]:
    """Return the piles of the middle that are drawn as cards, and those that are only counted."""
    game = scene.game
    piles = [id for id, pile in game.piles.items() if pile.seat is None]
    # Where cards are spread, they need the room.
    has_spread = any(game.piles[pile].look != "stack" for pile in piles)
    drawn = [pile for pile in piles if game.sees(None, pile) or not has_spread]
    return drawn, [pile for pile in piles if pile not in drawn and game.cards[pile]]


def _middle(scene: PileScene) -> Block:
    piles = [_pile(scene, pile) for pile in _common(scene)[0]]
    return beside(piles, 2) if piles else []


def _pile(scene: PileScene, pile: str) -> Block:
    cards, players = scene.cards_in(pile), scene.beat.players.get(pile, ())
    seats, is_stack = scene.game.created.seats, scene.game.piles[pile].look == "stack"
    if not is_stack and players and len(cards) <= seats:
        named = scene.beat.named - {None}
        played = zip(cards, (*players, *[None] * len(cards)), strict=False)
        slots = [
            [*card_block(card, lit=seat in named), _caption(scene, seat)] for card, seat in played
        ]
        return beside(slots + [card_block(None)] * (seats - len(cards)))
    block = card_block(cards[-1] if cards else None)
    if not is_stack and len(cards) > 1:
        block = beside([*(card_block(card, width=_STEPS[-1]) for card in cards[:-1]), block], 0)
    label = Text(_label(pile) + f" {len(cards)}" * (is_stack and bool(cards)), ink.FAINT)
    width = max(block[0].cell_len, label.cell_len)
    return [centred(line, width) for line in (*block, label)]


def _small_middle(scene: PileScene, width: int) -> Block:
    lines = []
    for pile in _common(scene)[0]:
        cards, players = scene.cards_in(pile), scene.beat.players.get(pile, ())
        if scene.game.piles[pile].look != "stack" and len(players) == len(cards) > 0:
            played = zip(cards, players, strict=True)
            lines += flow([chip(c) + Text(" ") + _caption(scene, by) for c, by in played], width)
        else:
            lines += flow(_named(scene, pile), width)
    return lines


def _caption(scene: PileScene, seat: int | None) -> Text:
    name = "" if seat is None else "you" if seat == scene.viewer else name_of(scene.game, seat)
    return centred(Text(shortened(name, CARD_WIDTH), ink.FAINT), CARD_WIDTH)


def _news(scene: PileScene, width: int) -> Block:
    notes = [Text(with_pips(note), ink.SKY) for note in notes_of(scene.game, None)]
    counts = [part for pile in _common(scene)[1] for part in _named(scene, pile)]
    news = [Text(one_line(one), f"bold {ink.GOLD}") for one in scene.beat.news]
    return flow([*news, *notes, *counts], width, _DOT) or [Text()]


def _own(scene: PileScene, seat: int, width: int, rows: int) -> Block:
    """Draw the near seat: its name, its hand with so many rows of each card, and the buttons."""
    hand = hand_of(scene.game, seat)
    lines = flow([_heading(scene, seat, 2 * _SIDE), *_facts(scene, seat)], width, _DOT)
    if hand:
        cards = scene.cards_in(hand)
        step = next((one for one in _STEPS if one * (len(cards) - 1) + CARD_WIDTH < width), None)
        fanned = _fan(scene, cards, step, rows) if step and rows else _chips(scene, cards, width)
        lines += fanned + [Text()] * (rows + 2 - len(fanned) if rows else 0)
    return lines if scene.viewer is None else [*lines, _buttons(scene.picker, width)]


def _fan(scene: PileScene, cards: Sequence[AnyCard], step: int, rows: int) -> Block:
    """A card that is picked stands up, and one that may be has a mark beneath it."""
    picker, blocks = scene.picker, []
    for place, card in enumerate(cards):
        number = picker.in_hand.get(place) if picker else None
        is_under_cursor = bool(picker and number == picker.cursor)
        is_picked = bool(picker and number in picker.picked)
        is_dim = bool(picker and picker.rules_out(place))
        width = step if place < len(cards) - 1 else CARD_WIDTH
        face = card_block(card, lit=is_under_cursor, dim=is_dim, width=width, in_hand=True)[:rows]
        mark = Text(" ▲" if is_under_cursor else "" if number is None else " ·", f"bold {ink.GOLD}")
        block = [*face, Text(), mark] if is_picked else [Text(), *face, mark]
        blocks.append([_clickable(fit(line, width), number) for line in block])
    return beside(blocks, 0) if blocks else []


def _chips(scene: PileScene, cards: Sequence[AnyCard], width: int) -> Block:
    picker, chips = scene.picker, []
    for place, card in enumerate(cards):
        number = picker.in_hand.get(place) if picker else None
        if picker and number is not None:
            chips.append(_button(picker, number, chip(card)))
        else:
            is_dim = bool(picker and picker.rules_out(place))
            chips.append(Text.assemble(" ", chip(card, dim=is_dim), " "))
    return flow(chips, width - 2, Text())


def _buttons(picker: Picker | None, width: int) -> Text:
    """Draw the choices that are not in the hand; of many, the line that the cursor is on."""
    if not (picker and picker.buttons):
        return Text()
    labels = [Text(with_pips(picker.choices[number]), "bold") for number in picker.buttons]
    buttons = [_button(picker, *one) for one in zip(picker.buttons, labels, strict=True)]
    lines = flow(buttons, width - 4)
    before = max(0, picker.cursor - picker.buttons[0])
    row = len(flow(buttons[: before + 1], width - 4)) - 1
    return Text.assemble("… " * (row > 0), lines[row], " …" * (row < len(lines) - 1))


def _button(picker: Picker, number: int, label: Text) -> Text:
    is_picked = number in picker.picked
    if number == picker.cursor:
        edges = "✓◂" if is_picked else "▸◂"
        button = Text(f"{edges[0]}{label.plain}{edges[1]}", f"bold {ink.RAIL} on {ink.GOLD}")
    else:
        button = Text.assemble("✓" if is_picked else "[", label, "]", style=f"on {ink.RAIL}")
    return _clickable(button, number)


def _clickable(text: Text, number: int | None) -> Text:
    if number is not None:
        text.apply_meta({"slot": number})
    return text


def _label(pile: str) -> str:
    return one_line(pile.partition(":")[0])
