"""Logs as lines of JSON. No line holds a URL, a body or a caller's text."""

import json
import logging
import traceback
from datetime import UTC, datetime

from rollwright.callers import current_caller


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if current := current_caller.get().request_id:
            line["requestId"] = current.decode()
        if record.exc_info and (error := record.exc_info[1]):
            # Without the error's own text, which may quote a key.
            line["error"] = type(error).__name__
            line["stack"] = "".join(traceback.format_tb(error.__traceback__))
        return json.dumps(line)


LOG_CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"rollwright": {"level": "INFO"}},
}
