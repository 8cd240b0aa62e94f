"""Sentinels: the single-use records of what waits for a fresh conversation.

A sentinel is a folder. Its state is the name of one empty file in it, `is.<state>.<owner>.<conversation>`, so each
change of state is one rename with one winner, and needs no lock. A finished sentinel moves to the archive.
"""

from __future__ import annotations

import os
import time

from .. import Problem, files, git, state
from ..text import read_text, title_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..event import Event
    from ..jsontext import Record

TTL = 24 * 3600
REQUESTED, ARMED, CLAIMED = LIVE = ("requested", "armed", "claimed")
UNARMED, KEPT = "unarmed", "kept"
SHORT = 9000  # bytes that surely fit in one hook
SHAPE: Record = {
    "project": "",
    "worktree": "",
    "path": "",  # the handoff; "" for a hop's prompt, which exists only as the sentinel's copy
    "title": "",
    "made_in": "",  # a conversation
    "attended": True,
    "armed": 0.0,
    "branch": "",
    "commit": "",
    "facts": [],
    "hop": {},  # set if the next conversation starts by itself: who asked, and the run
    "request": {},  # while the model writes it
}


def _token(folder: str) -> str:
    return next((name for name in files.names(folder) if name.startswith("is.")), "")


class Sentinel:
    def __init__(self, folder: str, record: Record) -> None:
        self.folder, self.record = folder, record
        self.id = os.path.basename(folder).rpartition("_")[2]
        self._token = _token(folder) or _token(folder) or "is.damaged"  # a listing can miss a name in mid-rename
        self.state, self.owner, self.conversation = [*self._token.split("."), "", ""][1:4]

    @property
    def path(self) -> str:
        return str(self.record["path"])

    @property
    def own_path(self) -> str:
        """Where its handoff lies, unless that is a file of the user's own."""
        return handoff_path(self.record["project"], self.id)

    @property
    def title(self) -> str:
        try:
            return str(self.record["title"] or title_of(self.copy() or self.text()))
        except Problem:
            return "(unreadable)"

    @property
    def hop(self) -> Record:
        return dict(self.record["hop"])

    @property
    def age(self) -> float:
        return float(time.time() - self.record["armed"])

    @property
    def expired(self) -> bool:
        return self.age >= TTL

    @property
    def written(self) -> bool:
        """Whether there is something to deliver. A handoff counts even if its turn never ended."""
        if self.state != REQUESTED:
            return True
        try:
            return bool(read_text(self.path).strip())
        except Problem:  # if it is there, whoever needs its text will name the fault
            return os.path.lexists(self.path)

    def file(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def text(self) -> str:
        """The handoff as it is now, edits included."""
        text = read_text(self.path) if self.path else self.copy()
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
        self.mark()

    def update(self, text: str | None = None, **fields: object) -> None:
        if text is not None:
            files.write(self.file("copy.md"), text)
            self.record["title"] = title_of(text)
        self.record.update(fields)
        state.write(self.file("sentinel.json"), self.record)
        self.mark()

    def mark(self) -> None:
        """Leave what launch.sh needs to start no more Pythons than there is work for.

        The marker names the handoff only if one hook can carry it, and has its modification time, so an edit shows.
        """
        carried = [self.path, self.file("later.md"), self.file("sentinel.json")]
        short = os.path.isfile(self.path) and sum(map(os.path.getsize, filter(os.path.isfile, carried))) < SHORT
        lines = [self.record["project"], self.path if short else "", "hop" if self.hop else ""]
        files.write(self.file("marker"), b"".join(os.fsencode("" if "\n" in line else line) + b"\n" for line in lines))
        if short:
            os.utime(self.file("marker"), ns=(os.stat(self.path).st_mtime_ns,) * 2)

    def become(self, new_state: str, owner: str = "", conversation: str = "") -> bool:
        """False if another process changed the state first."""
        token = f"is.{new_state}.{owner}.{conversation}"
        if not files.move(self.file(self._token), self.file(token)):
            return False
        self._token, self.state, self.owner, self.conversation = token, new_state, owner, conversation
        return True

    def keep(self) -> None:
        """Make a handoff that the model wrote private, and take a copy."""
        if self.path == self.own_path and not os.path.islink(self.path):
            os.chmod(self.path, 0o600)
        self.update(self.text())

    def supersede(self) -> None:
        """Retire the others of its kind that the same terminal or conversation left."""
        for other in waiting(self.record["project"]):
            same_maker = other.record["made_in"] == self.record["made_in"]
            same_conversation = same_maker and self.record["made_in"]
            same_terminal = other.owner == self.owner and (self.owner or same_maker)
            same_kind = bool(other.path) == bool(self.path) or (other.hop and self.hop)
            if other.id != self.id and same_kind and (same_terminal or same_conversation):
                other.retire("replaced")

    def retire(self, why: str) -> bool:
        if not self.become(why):
            return False
        self._archive()
        return True

    def revive(self, owner: str, conversation: str, attended: bool) -> bool:
        """Arm it afresh, whatever its state: claimed by `conversation` if there is one."""
        self.update(armed=time.time(), attended=attended, made_in="", hop={})
        target = _live_folder(self.record["project"], self.id)
        return self.become(CLAIMED if conversation else ARMED, owner, conversation) and self._move(target)

    def delete(self) -> None:
        """The rename comes first, so that a crash leaves no half of a sentinel in view."""
        import shutil

        trash = state.staging()
        self._move(os.path.join(trash, self.id))
        shutil.rmtree(trash)

    def _archive(self) -> None:
        key, is_live, _ = os.path.basename(self.folder).rpartition("_")
        try:
            if is_live:
                self._move(os.path.join(state.folder("archive", key), self.id))
        except OSError:  # a full disk: its state already says that it is finished, and the next reader tries again
            return

    def _move(self, target: str) -> bool:
        if target != self.folder and not files.move(self.folder, target):
            return False
        self.folder = target
        return True


def _live_folder(project: str, sentinel_id: str) -> str:
    return os.path.join(state.folder("live"), f"{state.key(project)}_{sentinel_id}")


def handoff_path(project: str, sentinel_id: str) -> str:
    return os.path.join(project, ".tmp", f"handoff-{sentinel_id}.md")


def create(
    event: Event, first_state: str, text: str | None = None, path: str | None = None, **fields: object
) -> Sentinel:
    """A new sentinel, whole or not at all. With no `path`, it gets one in the project that no file has."""
    project = event.project
    branch, commit = git.position(project)
    staged = state.staging()
    files.create(os.path.join(staged, f"is.{first_state}.{event.owner}.{event.conversation}"))
    sentinel = Sentinel(staged, {**SHAPE, "project": project, "worktree": git.worktree(project)})
    sentinel.record.update(made_in=event.conversation, attended=event.for_user, armed=time.time())
    for stamp in files.stamps():
        sentinel.id, target = stamp, _live_folder(project, stamp)
        if any(map(os.path.lexists, (target, sentinel.own_path, state.path("archive", state.key(project), stamp)))):
            continue
        sentinel.update(text, path=sentinel.own_path if path is None else path, branch=branch, commit=commit, **fields)
        try:
            os.rename(staged, target)
        except OSError:
            if os.path.exists(target):  # another terminal took the name in this instant
                continue
            raise
        sentinel.folder = target
        return sentinel
    raise Problem("Every handoff name for this second is taken. Try again.")


def _open(folder: str, problems: list[str] | None) -> Sentinel | None:
    try:
        record = state.read(os.path.join(folder, "sentinel.json"), SHAPE)
        sentinel = Sentinel(folder, record)
        if record.get("project") and sentinel.state != "damaged":
            return sentinel
        if not os.path.isdir(folder):
            return None  # archived in this instant
        raise state.Damaged(f"{folder} is damaged.")
    except Problem as problem:
        if problems is not None:
            problems.append(f"{problem} Its handoff is still in `/handoffs list`.")
            if isinstance(problem, state.Damaged):
                Sentinel(folder, {})._archive()
        return None


def _unarchived(project: str, problems: list[str] | None = None) -> Iterator[Sentinel]:
    key = state.key(project)
    for name in files.names(state.path("live")):
        sentinel = _open(state.path("live", name), problems) if name.startswith(key) else None
        if sentinel and os.path.normcase(sentinel.record["project"]) == os.path.normcase(project):
            if sentinel.state not in LIVE:
                sentinel._archive()  # its process died between the two renames
            yield sentinel


def live(project: str, problems: list[str] | None = None) -> list[Sentinel]:
    """The project's unfinished sentinels, newest first. Those that cannot be read are named in `problems`."""
    found = [sentinel for sentinel in _unarchived(project, problems) if sentinel.state in LIVE]
    return sorted(found, key=lambda sentinel: files.stamp_order(sentinel.id), reverse=True)


def waiting(project: str, problems: list[str] | None = None) -> list[Sentinel]:
    """`live`, less the handoffs that are not written yet."""
    return [each for each in live(project, problems) if each.written or not each.path]


def nearby(project: str) -> list[Sentinel]:
    """What waits in other folders of the same git worktree."""
    top = git.worktree(project)
    names = [name for name in files.names(state.path("live")) if top and not name.startswith(state.key(project))]
    others = filter(None, (_open(state.path("live", name), None) for name in names))
    ready = (other for other in others if other.state in (ARMED, CLAIMED) and not other.expired)
    return [other for other in ready if other.record["worktree"] == top]


def kept(project: str, only: str = "") -> Iterator[Sentinel]:
    """Every handoff of the project whose id starts with `only`, newest first. Each is read when it is reached."""
    found = {sentinel.id: sentinel for sentinel in _unarchived(project)}
    archive = state.path("archive", state.key(project))
    loose = map(id_in, files.names(os.path.join(project, ".tmp")))
    ids = [each for each in {*found, *files.names(archive), *loose} if each.startswith(only) and _is_id(each)]
    for each in sorted(ids, key=files.stamp_order, reverse=True):
        sentinel = found.get(each) or _archived(project, os.path.join(archive, each))
        if sentinel.written:
            yield sentinel


def _archived(project: str, folder: str) -> Sentinel:
    sentinel = _open(folder, None)
    if not sentinel:  # it is lost or cannot be read, or the file came from another machine
        path = handoff_path(project, os.path.basename(folder))
        written = files.modified(path) or files.modified(folder)
        sentinel = Sentinel(folder, {**SHAPE, "project": project, "path": path, "armed": written})
        sentinel.state = UNARMED
    elif sentinel.state in LIVE:  # a load died before it left the archive
        sentinel.state = KEPT
    return sentinel


def may_be_live(project: str, sentinel_id: str) -> bool:
    """True also for a sentinel that only a newer release can read."""
    return os.path.isdir(_live_folder(project, sentinel_id))


def id_in(file_name: str) -> str:
    """The id in a handoff's file name, or ""."""
    return file_name[8:-3] if file_name.startswith("handoff-") and file_name.endswith(".md") else ""


def _is_id(name: str) -> bool:
    return name.replace("-", "").isdecimal()
