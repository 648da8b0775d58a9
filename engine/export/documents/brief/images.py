"""The images of the most confident errors, for a brief whose author ticks them."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from engine.present.blocks import Panel, Picture
from engine.present.charts.scene import Chart, Line, Scene
from engine.studies.study import ReportPage
from engine.system.pictures import local_image, picture_column
from engine.system.progress import running
from engine.text import Message, msg
from engine.text.messages import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from PIL.Image import Image

_ACROSS, _DOWN, _TRIED, _PIXELS = 3, 2, 60, 400
_SIZE = 3.3, 2.6


def image_panels(page: ReportPage) -> Iterator[Panel]:
    evaluation, folder = page.results.evaluation, page.picture_folder
    dataset, counts, positive = evaluation.dataset, evaluation.counts, evaluation.positive
    if (
        not (folder and dataset and dataset.table and evaluation.predictions)
        or evaluation.is_what_if
    ):
        return
    place, are_found = picture_column(dataset.table.sample, folder)
    if place is None or not are_found:
        return
    kinds: list[tuple[str, Message, tuple[int, int] | None, float]] = [
        ("mistakes", msg("Images of the most confident mistakes"), None, evaluation.matrix.wrong)
    ]
    if counts and positive is not None and evaluation.matrix.size == 2:
        other = 1 - positive
        kinds = [
            ("misses", msg("Images of the misses"), (positive, other), counts.fn),
            ("alarms", msg("Images of the false alarms"), (other, positive), counts.fp),
        ]
    for name, title, cell, errors in kinds:
        if errors:
            draw = partial(_draw, dataset.columns[place], folder, cell)
            chart = Chart(id=f"images-{name}", title=title, lacks=lambda _: None, backdrop=draw)
            yield Panel(
                chart.id, page.words(title), Picture.of(chart, page.scene, _SIZE), is_usual=False
            )


def _draw(
    column: str, folder: Path, cell: tuple[int, int] | None, axes: "Axes", scene: Scene
) -> list[Line]:
    from engine.studies.cases.rows import rows_behind  # It loads DuckDB.

    rows = rows_behind(scene.evaluation, cell or "mistakes", running())
    place = rows.source.titles.index(column)
    paths = (local_image(cells[place], folder) for cells in rows.file_cells(0, _TRIED))
    images = ((path, image) for path in paths if path and (image := _read(path)))
    axes.set_axis_off()
    for turn, (path, image) in enumerate(islice(images, _ACROSS * _DOWN)):
        down, across = divmod(turn, _ACROSS)
        box = across / _ACROSS, 1 - (down + 0.84) / _DOWN, 0.95 / _ACROSS, 0.84 / _DOWN
        frame = axes.inset_axes(box, xticks=[], yticks=[], frame_on=False)
        frame.imshow(image)
        frame.set_xlabel(scene.words(shorten(path.name, 16)), size=7.5, color=scene.palette.muted)
    return []


def _read(path: Path) -> "Image | None":
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            image.thumbnail((_PIXELS, _PIXELS))
            return ImageOps.exif_transpose(image).convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
