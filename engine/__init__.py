"""Everything Fourfold computes, reads and writes. No Qt and no pyplot."""

__version__ = "1.0.0"
