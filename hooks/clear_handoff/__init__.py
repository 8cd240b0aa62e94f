"""Makes clearing a coding agent's context safe. docs/architecture.md is the map of this package."""

__version__ = "0.2.0"


class Problem(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""
