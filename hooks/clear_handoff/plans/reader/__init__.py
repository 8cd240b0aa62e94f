"""Reads a task_plan.md as people and models really write it. The module `notes` reads the two files beside it.

The text is cut into sections (`outline`). Each heading, list entry or table row that may be a phase is a mention,
with a rank (`search`). The most convincing mentions become the phases, and the others add detail to them (`phases`).

In the line "Phase 2: Dig ✅", the label is "Phase 2", the name is "Dig", the title is both, and the mark is "✅".
"""

from .labels import without_label
from .phases import Phase
from .plan import Plan, read
from .sections import TooLong
from .vocabulary import Status

__all__ = ["Phase", "Plan", "Status", "TooLong", "read", "without_label"]
