"""Every study, in the order of a report."""

from engine.studies.after_test import AfterTest
from engine.studies.classes import EachClass
from engine.studies.compare.history import History
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.markers import Markers
from engine.studies.compare.models import Models
from engine.studies.compare.pins import Pins
from engine.studies.compare.rivals import Rivals
from engine.studies.cut_offs import CutOffs
from engine.studies.design import Design
from engine.studies.findings import Findings
from engine.studies.folds import Folds
from engine.studies.formulas import Formulas
from engine.studies.groups import Groups
from engine.studies.holdout import WillItHold
from engine.studies.in_use import InUse
from engine.studies.methods import Methods
from engine.studies.metrics import AllMetrics
from engine.studies.mistakes import Mistakes
from engine.studies.paper_check import PaperCheck
from engine.studies.planning import Planning
from engine.studies.plots import Plots
from engine.studies.review import Review
from engine.studies.slices.study import WeakSlices
from engine.studies.study import Study
from engine.studies.summary import Summary
from engine.studies.targets import Targets
from engine.studies.transfer import Transfer
from engine.studies.undecided import UndecidedCases

STUDIES: tuple[type[Study], ...] = (
    Targets,
    Summary,
    Design,
    AllMetrics,
    UndecidedCases,
    WillItHold,
    Transfer,
    History,
    InUse,
    AfterTest,
    EachClass,
    Plots,
    Pins,
    Groups,
    Folds,
    WeakSlices,
    CutOffs,
    Markers,
    Models,
    Leaderboard,
    Rivals,
    Planning,
    PaperCheck,
    Review,
    Findings,
    Formulas,
    Mistakes,
    Methods,
)
TOPICS = {study.topic.id: study.topic for study in STUDIES}
