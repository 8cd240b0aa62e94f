"""Any fault becomes one line for the user, and a trace in the log."""

from __future__ import annotations

import os
import time

from .. import Problem
from ..system import files
from ..system.text import one_line
from . import state

MAX_LOG_BYTES = 256 * 1024


def disabled() -> bool:
    return os.environ.get("CLEAR_HANDOFF_DISABLED", "") not in ("", "0")


def explain(error: Exception) -> str:
    """Call this while handling `error`."""
    if isinstance(error, Problem):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        # A full or read-only state folder fails each feature on another file, and that is still one fault.
        place = str(error.filename or state.path())
        cause = f"{error.strerror}: {state.path() if place.startswith(state.path('')) else place}"
    else:
        cause = f"{type(error).__name__}: {error}"
    return f"{one_line(cause, 400)}. Nothing was deleted; `clear-handoff doctor` checks the set-up.{_log()}"


def _log() -> str:
    import traceback

    try:
        log = os.path.join(state.folder(), "errors.log")
        files.append(log, f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {traceback.format_exc()}\n")
        if os.path.getsize(log) > MAX_LOG_BYTES:
            files.write(log, files.read(log)[-MAX_LOG_BYTES // 2 :])
    except OSError:
        return ""  # the state folder may be the fault
    return f" Trace: {log}"
