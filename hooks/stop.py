"""Stop: arm the handoff or the next hop, and check the plan."""

import sys

from clear_handoff.hook import main

main("stop", *sys.argv[1:])
