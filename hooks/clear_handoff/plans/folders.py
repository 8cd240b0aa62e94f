"""Making a plan's files, and putting them away."""

from __future__ import annotations

import os
import re
import time
import unicodedata

from ..system import files, git, guard
from ..system.text import one_line
from . import FILES, FINDINGS, NAMED, PLAN, PROGRESS, gate, ledger, rights, tracking
from .places import MODE_FILE, ROOT_ID, Place
from .rights import Rights

TEMPLATES = {
    PLAN: """# Task Plan: {title}

## Goal
[One sentence: what is true when this is done]

## Next Step
[The one thing to do next]

## Phases

### Phase 1: [Title]
- [ ] [Task]
- **Status:** pending

## Decisions Made
| Decision | Why |
|---|---|

## Errors Encountered
| Error | Resolution |
|---|---|
""",
    FINDINGS: "# Findings\n<!-- What was learned, newest last. -->\n",
    PROGRESS: "# Progress\n<!-- What was done, newest last. -->\n",
}


def create(top: str, title: str, named: bool) -> Place:
    """A file that is there already is left as it is."""
    place = _new_folder(top, title) if named else Place(top)
    found = tuple(name for name in FILES if os.path.lexists(os.path.join(place.folder, name)))
    made = [name for name in FILES if name not in found]
    git.ignore(top, *([f"{NAMED}/{place.id}/"] if named else made))
    _forget(place)
    rights.save(place, Rights(place.folder, found=found))
    for name in made:
        files.create(place.file(name), TEMPLATES[name].format(title=one_line(title, 200) or "[Title]"), 0o666)
    return place


def _new_folder(top: str, title: str) -> Place:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", letters))[:40].rstrip("-") or "plan"
    os.makedirs(Place(top).file(NAMED), exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d')}-{slug}"
    place, number = Place(top, stem), 1
    while True:
        try:
            os.mkdir(place.folder)
            return place
        except FileExistsError:
            number += 1
            place = Place(top, f"{stem}-{number}")


def archive(place: Place) -> str:
    """Returns the folder in which it now lies."""
    shelf = Place(place.root).file(os.path.join(NAMED, ".archive"))
    git.ignore(place.root, f"{NAMED}/.archive/")
    os.makedirs(shelf, exist_ok=True)
    targets = (os.path.join(shelf, f"{place.name}-{stamp}") for stamp in files.stamps())
    target = next(each for each in targets if not os.path.lexists(each))
    if place.id == ROOT_ID:
        os.mkdir(target)
        for name in (*_companions(place), PLAN):  # the plan last, so a retry finds it
            files.move(os.path.join(place.folder, name), os.path.join(target, name))
    else:
        os.rename(guard.checked(place.folder), target)
    _forget(place)
    return target


def _companions(place: Place) -> list[str]:
    """The files that go with a plan in the project's root. The user's own, and what git tracks, stay."""
    found = rights.of(place).found
    names = [name for name in (FINDINGS, PROGRESS, MODE_FILE, *ledger.names(place)) if name not in found]
    direct = [name for name in names if guard.is_direct(os.path.join(place.folder, name))]
    return [name for name in direct if not git.is_tracked(place.folder, name)]


def _forget(place: Place) -> None:
    rights.save(place, Rights(place.folder))
    gate.turn_off(place)
    tracking.restart(place)
