"""What the Save figure command needs to know of a plot."""

from PySide6.QtWidgets import QWidget


class SavablePlot(QWidget):
    @property
    def is_drawn(self) -> bool:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError
