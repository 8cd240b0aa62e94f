"""What was said in earlier conversations, short and with credentials masked. Catch-up and `recover` share it."""

from __future__ import annotations

import os
import re
import time

from . import files, git, hosts, transcripts
from .text import width
from .transcripts import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

MOST_CONVERSATIONS = 8
MOST_CONSIDERED = 40
FILES_NAMED = 15
LONGEST_READ = 10_000  # characters at each end of a message

_PASSWORD = r"(?i:pass(?:w(?:or)?d|phrase)|passwort|contraseña|密码|密碼|(?<=_)(?:pass|pwd))"
_SECRET = r"(?:(?i:secret|token(?!s|i)|credentials?|(?:api|access|private|account)[ _-]?key|密钥)|_KEY)"
_SUFFIX = r"""(?![a-z])[\w-]{0,20}["'`*]*"""  # SECRET_KEY_BASE, but not "secretary"
_NO_WORD = r"(?=\S{6})(?=\S{0,40}\d|[A-Za-z]{16})"
_CREDENTIAL = re.compile(
    rf"""
      -----BEGIN[ A-Z]*PRIVATE[ ]KEY[\s\S]*?(?:-----END[ A-Z]*-----|\Z)
    | (?<![A-Za-z0-9])(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|whsec_|AIza|ya29\.|SG\.)
      (?=[\w-]{{0,40}}(?:\d|[A-Za-z]{{16}}))[\w-]{{16,}}(?:\.[\w-]{{16,}})?
    | (?:AKIA|ASIA)[0-9A-Z]{{16}}
    | \beyJ[\w-]{{8,}}\.[\w-]+\.[\w-]*
    | (?P<user>://[^\s/:@]{{0,99}}:)[^\s/]{{1,200}}(?=@)
    | (?P<label>
          hooks\.slack\.com/services/
        | [ ](?:-u|--user)[ ][\w.@-]{{1,99}}:(?!\d+\b)
        | (?i:authorization)["']?:[ ]*["']?(?i:bearer|basic|token)[ ]+
        | \b[Bb]earer[ ]+{_NO_WORD}
        | {_PASSWORD}{_SUFFIX}(?:[ ]*[=:：](?!=)[* ]*|(?:[ ]is|[ ]to)?[ ](?:{_NO_WORD}|(?=["'`])))
        | {_SECRET}{_SUFFIX}(?:
              [ ]*=(?!=)[ ]*
            | [ ]*[:：][* ]*(?![* ]|[A-Za-z][a-z']{{0,12}}[ ,]+\w)  # not the start of a sentence
            | (?:[ ]is)?[ ]{_NO_WORD}
          )
      )
      (?:"[^"\n]*"|'[^'\n]*'|\S+)
    """,
    re.VERBOSE,
)


def mask(text: str) -> str:
    return _CREDENTIAL.sub(lambda found: f"{found['user'] or found['label'] or ''}[masked]", text)


def conversations(project: str, host_names: Iterable[str], since: float) -> list[tuple[str, str, str]]:
    """The host, id and transcript of the latest conversations that may be the project's, newest first."""
    found = [(host, *each) for host in host_names for each in hosts.store(host).transcripts(project, since).items()]
    return sorted(found, key=lambda each: files.modified(each[2]), reverse=True)[:MOST_CONSIDERED]


def said(project: str, host: str, path: str, since: float, reach: int = transcripts.REACH) -> list[Entry]:
    """One conversation's entries after `since`, newest first. Projects can share a folder of transcripts."""
    entries = [entry for entry in transcripts.since(since, host, path, reach) if entry.text or entry.files]
    is_here = any(not cwd or files.inside(cwd, project) for cwd in {entry.cwd for entry in entries})
    return entries if is_here else []


def gather(project: str, host_names: Iterable[str], since: float, counts: Callable[[str, str], bool]) -> list[Entry]:
    """The entries of the conversations that `counts(id, transcript)` accepts, newest first."""
    entries: list[Entry] = []
    read = 0
    for host, conversation, path in conversations(project, host_names, since):
        reach = transcripts.REACH // (1 + 2 * read) ** 2  # older conversations get little of the room anyway
        if counts(conversation, path) and (found := said(project, host, path, since, reach)):
            entries += found
            read += 1
            if read == MOST_CONVERSATIONS:
                break
    return sorted(entries, key=lambda entry: entry.at, reverse=True)


def shorten(text: str, limit: int) -> str:
    """Masked first, because half a credential is no longer recognised. The middle is what goes."""
    if len(text) > 2 * LONGEST_READ:
        text = f"{text[:LONGEST_READ]}\n{text[-LONGEST_READ:]}"
    text = mask(text.strip())
    return text if len(text) <= limit else f"{text[: limit * 2 // 3]} […] {text[-limit // 3 :]}"


def retell(project: str, entries: list[Entry], room: int) -> str:
    """`entries` in their order, in about `room` characters: the user's words and the newest have the first claim."""
    touched = list(dict.fromkeys(path for entry in entries for path in entry.files if path))[:FILES_NAMED]
    named = ", ".join(path.removeprefix(os.path.join(project, "")) for path in touched)
    closing = [f"Files touched: {shorten(named, room // 10)}"] if named else []
    closing += _diff_stat(project, room // 8)
    left, kept = room - sum(map(width, closing)), {}
    for role, longest in (("user", room // 2), ("agent", room // 6)):
        for index, entry in enumerate(entries):
            if entry.role == role and entry.text.strip() and left > 80:
                kept[index] = f"{role.title()}: {shorten(entry.text, min(longest, left - 20))}"
                left -= width(kept[index]) + 1
    return "\n".join([kept[index] for index in sorted(kept, reverse=True)] + closing)


def _diff_stat(project: str, room: int) -> list[str]:
    if not git.worktree(project):
        return []
    against = ["HEAD"] if git.position(project)[1] else []
    patience = max(git.PATIENCE - time.process_time(), git.PATIENCE / 3)  # less, if reading has taken long already
    lines = git.output(project, "diff", "--stat=80", "--no-color", *against, patience=patience).splitlines()
    shown = lines[:-1][: room // 80] + lines[-1:]
    return ["git diff --stat:", *shown] if shown else []
