"""SessionStart: deliver a waiting handoff."""

import sys

from clear_handoff.hook import main

main("start", *sys.argv[1:])
