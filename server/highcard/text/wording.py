"""Small helpers for sentences that quote a log."""

from highcard.game.names import is_inert


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    """Spell out whatever could steer a terminal or start a new line."""
    if text.isprintable():
        return text
    return "".join(char if is_inert(char) else ascii(char)[1:-1] for char in text)


def inert(text: str) -> str:
    """The same, but keeping the line ends."""
    return "\n".join(map(one_line, text.split("\n")))
