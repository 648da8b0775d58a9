"""The pictures of a brief: matrices, the ranking, bars and the field's plots."""

from dataclasses import replace

from engine.present.blocks import Cell, Column, Panel, Picture, Table, text_width
from engine.present.charts.bars import BARS
from engine.present.charts.printed import barred, interval_bars
from engine.present.charts.scene import F_LAYERS, Chart, Forest, Scene
from engine.present.explanation import CELL_NAMES
from engine.present.layout import UNDECIDED_CELL
from engine.present.raters import raters
from engine.present.tables import PAGE_CLASSES, Tables, short_name, static
from engine.project.evaluation import Evaluation
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.study import ReportPage
from engine.studies.summary.plots import further_charts, usual_charts
from engine.text import Text, msg
from engine.text.messages import shorten

MATRIX_TITLE = msg("Confusion matrix")
_LABEL, _CONFUSIONS, _MOST_OVERLAYS, _MOST_ROWS = 16, 5, 3, 20
_PLOT_SIZE = 3.3, 3.0


def matrix_panel(
    page: ReportPage, evaluation: Evaluation, name: Text = "", id: str = "matrix"
) -> Panel:
    words = page.words
    tables, is_large = Tables(evaluation, words), evaluation.matrix.size > PAGE_CLASSES
    title = msg("Top confusions") if is_large else MATRIX_TITLE
    title = msg("{column} ({part})", column=title, part=name) if name else title
    if is_large:
        table = tables.confusions(_CONFUSIONS)
        cut = (tuple(replace(c, text=_label(c.text)) for c in row) for row in table.rows)
        return Panel(id, words(title), replace(table, rows=tuple(cut)), table)
    view = replace(
        page.arranged(evaluation.matrix, evaluation.positive), undecided=evaluation.undecided
    )
    size = len(view.order)
    table = tables.matrix(view, numbered=size > 2 and size * max(map(text_width, view.labels)) > 32)
    on_rows, on_columns = (_label(words(title)) for title in view.titles)

    def cell_of(cell: Cell) -> Cell:
        if cell.value is None:
            return replace(cell, text=words(_label(cell.text)))
        meaning = CELL_NAMES.get(cell.detail)
        return replace(cell, detail=words(meaning.fill(**raters(evaluation)))) if meaning else cell

    heads = [replace(c, title=words(_label(c.title))) for c in table.columns[1:-1]]
    if view.undecided is not None and size > 3 and not view.transposed:  # The word would not fit.
        heads[-1] = Column(UNDECIDED_CELL)
        on_columns = words(msg("{column} ({part})", column=on_columns, part=msg("? is undecided")))
    cards = Table(
        (replace(table.columns[0], title=on_rows), *heads),
        tuple(tuple(map(cell_of, row[:-1])) for row in table.rows[:-1]),
        caption=on_columns,
    )
    return Panel(
        id, words(title), cards, table if evaluation is page.results.evaluation else static(table)
    )


def _label(text: str) -> str:
    """Returns as much as a heading of the matrix has room for."""
    return shorten(text, _LABEL if text_width(text) == len(text) else _LABEL // 2 + 2)


def ranking_panel(page: ReportPage, board: Leaderboard) -> Panel:
    words, standings = page.words, board.standings[:_MOST_ROWS]
    columns = (
        Column(words(msg("Model")), "text"),
        Column(words(short_name(board.evaluation, board.metric))),
        Column(words(msg("Note")), "text"),
    )
    rows = tuple(
        (
            Cell(shorten(words(each.name), 24)),
            page.tables.figure_cell(each.estimate.value, board.metric.scale),
            Cell(words(msg("Behind") if each.beaten_by else board.note_on(each))),
        )
        for each in standings
    )
    title = msg("The models, best first")
    if len(board.standings) > len(rows):
        title = msg("The best {n} of {all} models", n=len(rows), all=len(board.standings))
    return Panel("ranking", words(title), Table(columns, rows))


def table_panel(id: str, title: str, table: Table) -> Panel:
    """Leaves out the intervals."""
    columns = tuple(replace(c, kind="number") if c.kind == "estimate" else c for c in table.columns)
    rows = (
        tuple(replace(c, text=shorten(c.text, 32), detail="", limits=None) for c in row)
        for row in table.rows
    )
    return Panel(id, title, Table(columns, tuple(rows)[:_MOST_ROWS]))


def bars_panel(page: ReportPage, id: str, title: Text, forest: Forest) -> Panel:
    picture = Picture.of(BARS, replace(page.scene, forest=forest), _PLOT_SIZE)
    return Panel(id, page.words(title), replace(picture, title=page.words(title)))


def plot_panels(page: ReportPage) -> list[Panel]:
    """The field's first plot comes first."""
    evaluation = page.results.evaluation
    if not evaluation.matrix.total:
        return []
    scene = replace(page.scene, layers=page.scene.layers - F_LAYERS)
    if evaluation.positive is None or len(scene.overlays) > _MOST_OVERLAYS:
        scene = replace(scene, overlays=())  # A small plot has no room for them.
    charts, bars = usual_charts(scene, page.field), interval_bars(page.field.leading(evaluation))
    if evaluation.matrix.size <= PAGE_CLASSES:
        charts = [chart for chart in charts if chart.id != "heat_map"]
    charts += [bars] * (len(barred(page.field.leading(evaluation))) > 1)
    charts += further_charts(scene, page.field)
    return [_plot_panel(chart, scene) for chart in charts if not chart.lacks(scene)]


def _plot_panel(chart: Chart, scene: Scene) -> Panel:
    """Its caption is for the window, where there is something to drag and a method to name."""
    caption = scene.words(chart.caption(scene)) if chart.id == "metrics" else ""
    picture = Picture(scene.words(chart.title), caption, chart, scene, _PLOT_SIZE)
    # With a threshold for each group, a curve of all the cases has no point that is in force.
    return Panel(
        chart.id,
        picture.title,
        picture,
        is_usual=not scene.evaluation.by_group or chart.id == "metrics",
    )
