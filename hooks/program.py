"""The `clear-handoff` program, for a plugin that pip did not install."""

from clear_handoff.cli.program import main

raise SystemExit(main())
