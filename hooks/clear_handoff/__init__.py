"""Makes clearing a coding agent's context safe."""

__version__ = "0.1.0"
