"""Any other event, from a hook or a bridge: `other_event.py HOST PART KIND`."""

import sys

from clear_handoff.hook import main

main(sys.argv[3], *sys.argv[1:3])
