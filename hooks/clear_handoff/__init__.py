"""Makes clearing a coding agent's context safe.

Hooks run on every prompt, so modules on their path import only what a bare interpreter nearly has already.
Anything dearer (`re`, `typing`, `subprocess`, `contextlib`) is imported where it is needed.
"""

__version__ = "0.1.0"


class Problem(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""
