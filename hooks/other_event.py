"""Any other event, from a hook or a bridge: `other_event.py KIND HOST`."""

import sys

from clear_handoff.hook import main

main(*sys.argv[1:])
