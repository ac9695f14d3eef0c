"""The server's log: one JSON object a line, holding only the fields that a caller names."""

import json
import logging
import traceback
from typing import Final

from highcard.system.clock import timestamp

_logger: Final = logging.getLogger("highcard")
_logger.addHandler(logging.NullHandler())


def log_event(event: str, level: int = logging.INFO, **fields: object) -> None:
    _logger.log(level, event, extra={"fields": fields})


def log_bug(event: str, error: BaseException | None = None, /, **fields: object) -> None:
    """Log an exception, by default the one being handled."""
    _logger.error(event, exc_info=error or True, extra={"fields": fields})


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": timestamp(record.created),
            "level": record.levelname.lower(),
            "event": record.getMessage().partition("\n")[0],
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Where, but not the exception's own text, which could quote a token or a card.
            places = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["where"] = [f"{place.filename}:{place.lineno}" for place in places]
        return json.dumps(line)
