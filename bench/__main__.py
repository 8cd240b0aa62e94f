"""Every speed figure, as ratios from one run: `.venv/bin/python bench [SECTION ...] [--other FOLDER PLUGIN]`."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / name) for name in ("hooks", "tests", "tests/helpers")]

import delivery  # noqa: E402
import scale  # noqa: E402
import session  # noqa: E402
from clear_handoff.plugin import layout  # noqa: E402
from lab import WITH_MODS, WITHOUT_MODS, download, isolate  # noqa: E402

SECTIONS = {"session": session.report, "delivery": delivery.report, "scale": scale.report}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
parser.add_argument("--other", nargs="+", action="append", default=[], help="FOLDER PLUGIN [FIRST_PROMPT], to compare")
parser.add_argument("--runs", type=int, default=15, help="sessions of each kind")
parser.add_argument("--python", default="/usr/bin/python3", help="the interpreter that hooks run on")
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")

for version in (WITH_MODS, WITHOUT_MODS):
    download(version)
isolate()
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, hooks on {options.python}")
with tempfile.TemporaryDirectory() as scratch:
    options.plugin = layout.lay_out(os.path.join(scratch, "plugin"))
    for name in options.sections or SECTIONS:
        print(f"\n## {name}", flush=True)
        SECTIONS[name](options)
