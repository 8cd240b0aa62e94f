"""The verbs, as slash commands and as the `clear-handoff` program."""
