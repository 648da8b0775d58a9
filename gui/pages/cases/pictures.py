"""Reads the cases' pictures in the background, at the size at which they are shown."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QPixmap

from engine.system.pictures import local_image
from engine.system.progress import Progress
from gui import theme
from gui.pages.cases.model import CaseModel
from gui.widgets.icons import draw_icon
from gui.worker import Lane

_BATCH = 6
_FITTED = Qt.AspectRatioMode.KeepAspectRatio


class PictureStore(QObject):
    """Only what a paint asks for is read, and only the latest are kept."""

    arrived = Signal()

    def __init__(self, cases: CaseModel, side: int, kept: int, parent: QObject) -> None:
        super().__init__(parent)
        self._cases, self._side, self._kept = cases, side, kept
        self._lane = Lane(self)
        self._read: dict[tuple[Path | None, str], QPixmap] = {}
        self._wanted: dict[tuple[Path | None, str], None] = {}
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)

    def of_case(self, place: int) -> QPixmap | None:
        """Returns None until it has been read, and null if it cannot be."""
        name, pictures = self._cases.picture_name(place), self._cases.pictures
        if name is None or pictures is None:
            return None
        key = pictures.folder, name
        if key in self._read:
            self._read[key] = self._read.pop(key)
        elif not self._lane.jobs:
            self._wanted[key] = None
            self._soon.start()
        return self._read.get(key)

    def _start(self) -> None:
        keys, self._wanted = list(self._wanted)[:_BATCH], {}
        if keys:
            self._lane.start(partial(_read_all, keys, self._side), self._arrive)

    def _arrive(self, images: dict[tuple[Path | None, str], QImage]) -> None:
        self._read |= {key: QPixmap.fromImage(image) for key, image in images.items()}
        self._read = dict(list(self._read.items())[-self._kept :])
        self.arrived.emit()


def _read_all(
    keys: list[tuple[Path | None, str]], side: int, _: Progress
) -> dict[tuple[Path | None, str], QImage]:
    return {(folder, name): _read(local_image(name, folder), side) for folder, name in keys}


def _read(path: Path | None, side: int) -> QImage:
    if path is None:
        return QImage()
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > side:
        reader.setScaledSize(size.scaled(side, side, _FITTED).expandedTo(QSize(1, 1)))
    return reader.read()


def draw_picture(painter: QPainter, box: QRect, picture: QPixmap | None) -> None:
    colours = theme.current()
    painter.fillRect(box, theme.tint(colours.muted, 0.08))
    if picture is None:
        return
    if picture.isNull():
        painter.setPen(colours.muted)
        draw_icon(painter, box, "file-x", 28)
        return
    target = QRect(box.topLeft(), picture.size().scaled(box.size(), _FITTED))
    target.moveCenter(box.center())
    # A tiny picture keeps its pixels, which are what the model saw.
    is_smooth = target.width() < 3 * picture.width()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
    painter.drawPixmap(target, picture)
