"""What the window's plots are drawn from."""

from engine.present.charts.scene import Scene
from engine.studies.compare.pins import Pins
from engine.studies.plan.in_use import InUse
from gui import theme
from gui.work.session import Session


def bare_scene(session: Session) -> Scene:
    preferences = session.preferences
    return Scene(
        session.evaluation, session.words, theme.current(), preferences.layers, preferences.layout
    )


def quick_scene(session: Session) -> Scene:
    scene = bare_scene(session)
    if session.evaluation.rivals:
        from engine.studies.compare.rivals import Rivals  # The start has none.

        scene = session.results[Rivals].add_to(scene)
    for study in (Pins, InUse):  # The others are too slow to follow a keystroke.
        scene = session.results[study].add_to(scene)
    return scene
