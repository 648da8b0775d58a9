"""What the window's plots are drawn from."""

from engine.present.charts.catalogue import CHARTS
from engine.present.charts.many_classes import CLASS_CURVES
from engine.present.charts.overviews import FOREST
from engine.present.charts.scene import F_LAYERS, Chart, Scene
from engine.studies.compare.pins import Pins
from engine.studies.plan.in_use import InUse
from engine.studies.study import Results
from gui import theme
from gui.work.session import Session


def bare_scene(session: Session) -> Scene:
    preferences = session.preferences
    is_about_f = session.focus.metric.endswith(("f1", "fbeta"))
    layers = preferences.layers if is_about_f else preferences.layers - F_LAYERS
    return Scene(session.evaluation, session.words, theme.current(), layers, preferences.layout)


def drawable_charts(session: Session) -> list[Chart]:
    """Returns those that the field has a use for, and that the data in view can fill."""
    scene = bare_scene(session)
    # These two are drawn from what a study finds, which is not in a bare scene.
    later = {
        CLASS_CURVES.id: has_class_curves(session),
        FOREST.id: bool(session.finished and _has_groups(session.finished)),
    }
    suited = (chart for chart in CHARTS.values() if session.field.suits(chart.id))
    return [chart for chart in suited if later.get(chart.id, chart.lacks(scene) is None)]


def has_class_curves(session: Session) -> bool:
    predictions = session.evaluation.predictions
    return bool(predictions and predictions.model.scores) and len(session.project.classes.items) > 2


def _has_groups(results: Results) -> bool:
    from engine.studies.groups.study import Groups  # The start has none.

    return bool(results[Groups].groups)


def quick_scene(session: Session) -> Scene:
    scene = bare_scene(session)
    if session.evaluation.rivals:
        from engine.studies.compare.rivals import Rivals  # The start has none.

        scene = session.results[Rivals].add_to(scene)
    for study in (Pins, InUse):  # The others are too slow to follow a keystroke.
        scene = session.results[study].add_to(scene)
    return scene
