"""What was said in earlier conversations, short and with credentials masked. Catch-up and `recover` share it."""

from __future__ import annotations

import os
import re

from . import files, git, hosts, transcripts
from .text import width
from .transcripts import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Callable

MOST_CONVERSATIONS = 8
MOST_CONSIDERED = 40
FILES_NAMED = 15
LONGEST_READ = 20_000  # of one message

_CREDENTIAL = re.compile(
    r"""
      -----BEGIN[ A-Z]*PRIVATE[ ]KEY[\s\S]*?(?:-----END[ A-Z]*-----|\Z)
    | \b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|whsec_|AIza|ya29\.)[\w-]{16,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}
    | \beyJ[\w-]{8,}\.[\w-]+\.[\w-]*
    | (?P<user>://[^\s/:@]{0,99}:)[^\s/]{1,200}(?=@)
    | (?P<scheme>\b(?:[Bb]earer|Basic)[ ]+)(?=[\w.~+/-]*[\d=])[\w.~+/=-]{8,}
    | (?P<name>(?i:passw(?:or)?d|passphrase|secret|token(?!s|i)|(?:api|access|private)[ _-]?key|credentials?)
        [\w-]{0,20}["'`*]*(?:[ ]*[=:][ ]*|[ ](?:is[ ])?(?=["'`]|\S{0,40}\d)(?=\S{6})))
      (?:"[^"\n]*"|'[^'\n]*'|\S+)
    """,
    re.VERBOSE,
)


def mask(text: str) -> str:
    return _CREDENTIAL.sub(lambda found: f"{found['user'] or found['scheme'] or found['name'] or ''}[masked]", text)


def conversations(project: str, host_names: Iterable[str], since: float) -> list[tuple[str, str, str]]:
    """The host, id and transcript of the latest conversations that may be the project's, newest first."""
    found = [(host, *each) for host in host_names for each in hosts.store(host).transcripts(project, since).items()]
    return sorted(found, key=lambda each: files.modified(each[2]), reverse=True)[:MOST_CONSIDERED]


def said(project: str, host: str, path: str, since: float, reach: int = transcripts.REACH) -> list[Entry]:
    """One conversation's entries after `since`, newest first. Projects can share a folder of transcripts."""
    entries = [entry for entry in transcripts.since(since, host, path, reach) if entry.text or entry.files]
    here = {cwd for cwd in {entry.cwd for entry in entries} if not cwd or files.inside(cwd, project)}
    return entries if here else []


def gather(project: str, host_names: Iterable[str], since: float, counts: Callable[[str, str], bool]) -> list[Entry]:
    """The entries of the conversations that `counts(id, transcript)` accepts, newest first."""
    entries: list[Entry] = []
    read = 0
    for host, conversation, path in conversations(project, host_names, since):
        if read < MOST_CONVERSATIONS and counts(conversation, path):
            found = said(project, host, path, since, transcripts.REACH // (1 + 2 * read) ** 2)
            entries += found
            read += bool(found)
    return sorted(entries, key=lambda entry: entry.at, reverse=True)


def shorten(text: str, limit: int) -> str:
    """Masked first, because half a credential is no longer recognised. The middle is what goes."""
    text = text.strip()
    text = mask(text if len(text) <= LONGEST_READ else text[:LONGEST_READ].rpartition(" ")[0])
    return text if len(text) <= limit else f"{text[: limit * 2 // 3]} […] {text[-limit // 3 :]}"


def retell(project: str, entries: list[Entry], room: int) -> str:
    """`entries` in their order, in about `room` characters: the user's words and the newest have the first claim."""
    touched = list(dict.fromkeys(path for entry in entries for path in entry.files if path))[:FILES_NAMED]
    named = ", ".join(path.removeprefix(os.path.join(project, "")) for path in touched)
    closing = [f"Files touched: {shorten(named, room // 10)}"] * bool(named) + _diff_stat(project, room // 8)
    left, kept = room - sum(map(width, closing)), {}
    for role, longest in (("user", room // 2), ("agent", room // 6)):
        for index, entry in enumerate(entries):
            if entry.role == role and entry.text.strip() and left > 80:
                kept[index] = f"{role.title()}: {shorten(entry.text, min(longest, left - 20))}"
                left -= width(kept[index]) + 1
    return "\n".join([kept[index] for index in sorted(kept, reverse=True)] + closing)


def _diff_stat(project: str, room: int) -> list[str]:
    against = ["HEAD"] * bool(git.position(project)[1])
    lines = (
        git.output(project, "diff", "--stat=80", "--no-color", *against).splitlines() if git.worktree(project) else []
    )
    shown = lines[:-1][: room // 80] + lines[-1:]
    return ["git diff --stat:", *shown] if shown else []
