"""Everything Fourfold computes, reads and writes. No Qt and no pyplot."""

from pathlib import Path

__version__ = "3.0.0"

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
