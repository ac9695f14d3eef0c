"""Why a game ended as it did: what the cards were worth, and what the play made of them."""

from highcard.rulesets.highcard.review.analysis import (
    Review,
    Split,
    Swing,
    review,
    review_in_steps,
    split,
)

__all__ = ["Review", "Split", "Swing", "review", "review_in_steps", "split"]
