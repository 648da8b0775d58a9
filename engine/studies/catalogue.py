"""Every study, in the order of a report."""

from engine.studies.cases.mistakes import Mistakes
from engine.studies.cases.review import Review
from engine.studies.compare.history import History
from engine.studies.compare.leaderboard import Leaderboard
from engine.studies.compare.markers import Markers
from engine.studies.compare.models import Models
from engine.studies.compare.pins import Pins
from engine.studies.compare.raters import Raters
from engine.studies.compare.rivals import Rivals
from engine.studies.findings.study import Findings
from engine.studies.groups.folds import Folds
from engine.studies.groups.slices.study import WeakSlices
from engine.studies.groups.study import Groups
from engine.studies.plan.after_test import AfterTest
from engine.studies.plan.in_use import InUse
from engine.studies.plan.more_checks import MoreChecks
from engine.studies.plan.paper_check import PaperCheck
from engine.studies.plan.sizes import Planning
from engine.studies.study import Study
from engine.studies.summary.classes import EachClass
from engine.studies.summary.design import Design
from engine.studies.summary.formulas import Formulas
from engine.studies.summary.label_sets import LabelSets
from engine.studies.summary.methods import Methods
from engine.studies.summary.metrics import AllMetrics
from engine.studies.summary.overview import Summary
from engine.studies.summary.plots import Plots
from engine.studies.summary.sampling import Sampling
from engine.studies.summary.undecided import UndecidedCases
from engine.studies.thresholds.by_group import GroupThresholds
from engine.studies.thresholds.cost import Cost
from engine.studies.thresholds.cut_offs import CutOffs
from engine.studies.thresholds.holdout import WillItHold
from engine.studies.thresholds.targets import Targets
from engine.studies.thresholds.transfer import Transfer

STUDIES: tuple[type[Study], ...] = (
    Targets,
    Summary,
    LabelSets,
    Raters,
    Sampling,
    Design,
    AllMetrics,
    UndecidedCases,
    Cost,
    GroupThresholds,
    WillItHold,
    MoreChecks,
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
