"""Colours. Nothing is told by colour alone."""

from typing import Final

from textual.theme import Theme

FELT: Final = "#0f3d2e"
RAIL: Final = "#0a2a20"
CHALK: Final = "#e8efe9"
FAINT: Final = "#93b5a5"
GOLD: Final = "#f2c14e"
ALARM: Final = "#ff8a80"
SKY: Final = "#8fd3ff"
PRESENT: Final = "#7ee2a8"
PAPER: Final = "#faf7ef"
DIM_PAPER: Final = "#98aba0"
PAPER_EDGE: Final = "#b9b4a6"
RED_INK: Final = "#c1121f"
BLACK_INK: Final = "#16181d"
BACK: Final = "#27447d"
BACK_INK: Final = "#8fa9dd"

THEME: Final = Theme(
    name="highcard",
    primary="#2f8f68",
    accent=GOLD,
    warning=GOLD,
    foreground=CHALK,
    background=FELT,
    surface=RAIL,
    panel=RAIL,
    variables={"footer-key-foreground": GOLD},
)
