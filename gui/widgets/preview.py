"""Pages as they will be printed, on a grey desk."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from engine.text import Wording, msg
from gui.widgets.controls import Label, column

MARGIN = 12


class Preview(QScrollArea):
    def __init__(self, words: Wording) -> None:
        super().__init__(widgetResizable=True)
        self.pages: list[Label] = []
        self._column = column(margin=MARGIN, spacing=MARGIN)
        desk = QWidget()
        desk.setLayout(self._column)
        self.setAccessibleName(words(msg("Preview")))
        self.setBackgroundRole(QPalette.ColorRole.Mid)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidget(desk)

    @property
    def room(self) -> int:
        """Returns how wide a page can be without scrolling sideways."""
        return self.width() - 2 * MARGIN - self.verticalScrollBar().sizeHint().width() - 2

    def show_pages(self, images: Sequence[QImage]) -> None:
        while len(self.pages) < len(images):
            self.pages.append(Label())
            self.pages[-1].setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._column.addWidget(self.pages[-1])
        for place, page in enumerate(self.pages):
            page.setVisible(place < len(images))
        for page, image in zip(self.pages, images, strict=False):
            image.setDevicePixelRatio(self.devicePixelRatioF())
            page.setPixmap(QPixmap.fromImage(image))
