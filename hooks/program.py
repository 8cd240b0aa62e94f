"""The `clear-handoff` program, for a plugin that pip did not install."""

from clear_handoff.cli import main

raise SystemExit(main())
