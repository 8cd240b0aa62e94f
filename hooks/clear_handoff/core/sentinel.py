"""A sentinel: the single-use record of what waits for a fresh conversation.

It is a folder. Its state is the name of one empty file in it, `is.<state>.<owner>.<conversation>`, so each change of
state is one rename with one winner, and needs no lock. A finished sentinel moves to the archive.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from enum import Enum

from .. import Problem
from ..system import files, guard
from ..system.markdown import title_of
from ..system.text import read_text
from . import scratch, state
from .records import Hop, SentinelRecord

LIFETIME = 24 * 3600


class State(Enum):
    PENDING = "requested"  # its turn has not ended
    ARMED = "armed"
    CLAIMED = "claimed"
    USED = "used"
    EXPIRED = "expired"
    REPLACED = "replaced"
    CANCELLED = "cancelled"
    UNDELIVERED = "undelivered"
    KEPT = "kept"  # a load was interrupted
    UNARMED = "unarmed"  # a handoff with no sentinel that can be read


_STATES = {each.value: each for each in State}


def token(new_state: State, owner: str, conversation: str) -> str:
    return f"is.{new_state.value}.{owner}.{conversation}"


def live_folder(project: str, sentinel_id: str) -> str:
    return os.path.join(state.folder("live"), f"{state.key(project)}_{sentinel_id}")


def _token_in(folder: str) -> str:
    return next((name for name in files.names(folder) if name.startswith("is.")), "")


class Sentinel:
    def __init__(self, folder: str, record: SentinelRecord) -> None:
        self.folder, self.record = folder, record
        self.id = os.path.basename(folder).rpartition("_")[2]
        self._token = _token_in(folder) or _token_in(folder)  # a listing can miss a name in mid-rename
        _, state_name, self.owner, self.conversation, *_ = f"{self._token}...".split(".")
        self.state = _STATES.get(state_name, State.UNARMED)

    @property
    def path(self) -> str:
        return self.record.path

    @property
    def own_path(self) -> str:
        """Where its handoff lies, unless that is a file of the user's own."""
        return scratch.handoff_path(self.record.project, self.id)

    @property
    def hop(self) -> Hop | None:
        return self.record.hop

    @property
    def title(self) -> str:
        try:
            return self.record.title or title_of(self.copy() or self.text())
        except Problem:
            return "(unreadable)"

    @property
    def age(self) -> float:
        """Since it was written."""
        return time.time() - (self.record.first_armed or self.record.armed)

    @property
    def is_expired(self) -> bool:
        return time.time() - self.record.armed >= LIFETIME

    @property
    def is_live(self) -> bool:
        return self.state in (State.PENDING, State.ARMED, State.CLAIMED)

    @property
    def is_written(self) -> bool:
        """Whether there is something to deliver. A handoff counts even if its turn never ended."""
        if self.state is not State.PENDING:
            return True
        if not self.path:
            return False
        try:
            return bool(read_text(guard.checked(self.path)).strip())
        except Problem:  # if it is there, whoever needs its text will name the fault
            return os.path.lexists(self.path)

    def file(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def text(self) -> str:
        """The handoff as it is now, edits included."""
        text = read_text(guard.checked(self.path)) if self.path else self.copy()
        if not text.strip():
            raise Problem(f"{self.path} is empty.")
        return text

    def copy(self) -> str:
        """The text as it was armed, which outlives the project's `.tmp` folder."""
        return files.read(self.file("copy.md")).decode("utf-8", "replace")

    def later(self) -> str:
        """What the user typed after it was written."""
        return files.read(self.file("later.md")).decode("utf-8", "replace").rstrip()

    def add_later(self, words: str) -> None:
        files.append(self.file("later.md"), f"{words}\n\n")

    def save(self, record: SentinelRecord) -> None:
        self.record = record
        state.write(self.file("sentinel.json"), record)
        lines = (record.project, record.path, "hop" if record.hop else "")  # for launch.sh, which cannot read JSON
        files.write(self.file("marker"), os.fsencode("".join("\n" if "\n" in line else f"{line}\n" for line in lines)))

    def save_copy(self, text: str, title: str = "") -> None:
        files.write(self.file("copy.md"), text)
        self.save(self.record._replace(title=title or title_of(text)))

    def become(self, new_state: State, owner: str = "", conversation: str = "") -> bool:
        """False if another process changed the state first."""
        new_token = token(new_state, owner, conversation)
        if not self._token or not files.move(self.file(self._token), self.file(new_token)):
            return False
        self._token, self.state, self.owner, self.conversation = new_token, new_state, owner, conversation
        return True

    def retire(self, why: State) -> bool:
        if not self.become(why):
            return False
        self.archive()
        return True

    def revive(self, owner: str, conversation: str, attended: bool) -> bool:
        """Arm it afresh, whatever its state: claimed by `conversation` if there is one."""
        record = self.record._replace(first_armed=self.record.first_armed or self.record.armed, armed=time.time())
        self.save(record._replace(attended=attended, made_in="", hop=None))
        if not self.become(State.CLAIMED if conversation else State.ARMED, owner, conversation):
            return False
        return self._move(live_folder(self.record.project, self.id))

    def archive(self) -> None:
        key, is_in_live, _ = os.path.basename(self.folder).rpartition("_")
        if is_in_live:
            with suppress(OSError):  # a full disk: its state says that it is finished, and the next reader tries again
                self._move(os.path.join(state.folder("archive", key), self.id))

    def delete(self) -> None:
        """The rename comes first, so that a crash leaves no half of a sentinel in view."""
        import shutil

        trash = state.staging()
        self._move(os.path.join(trash, self.id))
        shutil.rmtree(trash)

    def _move(self, target: str) -> bool:
        if target != self.folder and not files.move(self.folder, target):
            return False
        self.folder = target
        return True
