"""UserPromptSubmit: answer our commands, and put the plan before the model."""

import sys

from clear_handoff.hook import main

main("prompt", *sys.argv[1:])
