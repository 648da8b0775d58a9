"""The options that choose a threshold on other cases, and those that set targets."""

from argparse import Namespace

from engine.cli.options import importer_of, naming
from engine.data.conditions import conditions_in, parse_condition
from engine.data.slices import Slice
from engine.present.rule_text import threshold_at_stake
from engine.project import edits
from engine.project.evaluation import Evaluation
from engine.project.project import Project
from engine.stats.metrics.catalogue import METRICS
from engine.stats.metrics.records import Metric
from engine.stats.thresholds.search import Goal
from engine.stats.thresholds.targets import Requirements, parse_target
from engine.studies.thresholds.targets import guesses_under, outcomes_of, set_target, worst_status
from engine.system.progress import Progress
from engine.text import Listing, msg
from engine.text.errors import InputError

TARGET_NOT_KEPT = 3
_SETTLING = {
    "positive": "--positive LABEL",
    "rows": "--rows actual|predicted",
    "actual": "--actual COLUMN",
}


def tuning_cases(
    project: Project, options: Namespace, language: str
) -> tuple[Project, tuple[str, Slice]]:
    """Returns the project with any tuning file, and the data set and conditions to choose on."""
    name = edits.view_of(project).dataset
    if options.tune:
        from engine.updating.apply_to_file import add_tuning_file

        with naming("--tune FILE"):
            importer = importer_of([options.tune], options, language)
            project, name = add_tuning_file(project, importer, Progress())
    with naming("--tune-where CONDITION"):
        dataset = project.dataset_named(name)
        conditions = conditions_in(dataset, map(parse_condition, options.tune_where))
    return project, (name, conditions)


def with_targets(project: Project, options: Namespace) -> Project:
    metrics = Evaluation(project).metrics if options.require else ()
    for text in options.require:
        with naming("--require TARGET"):
            target = parse_target(text)
        if METRICS[target.metric] not in metrics:
            problem = msg(
                "{metric} does not apply to these results: it may need scores, or a positive class.",
                metric=METRICS[target.metric].name,
            )
            raise InputError(problem, "--score COLUMN, --positive LABEL")
        project = set_target(project, target)
    return project


def refuse_guesses(project: Project, goal: Goal | None) -> None:
    """A target or a floor is never judged on a guess."""
    metrics: list[Metric] = [
        METRICS[each.metric] for each in project.settings(Requirements).targets
    ]
    metrics += [goal.floored] if goal and goal.floored else []
    if guesses := guesses_under(Evaluation(project), metrics):
        problem = msg(
            "{guesses} A goal cannot be checked on a guess, so say how it is.",
            guesses=Listing(tuple(guesses.values()), " "),
        )
        raise InputError(problem, ", ".join(_SETTLING[choice] for choice in guesses))


def refuse_to_replace_threshold(project: Project) -> None:
    """A goal under a filter must not become the saved threshold of all the cases unasked."""
    if edits.view_of(project).slice and (warning := threshold_at_stake(Evaluation(project))):
        raise InputError(warning, '--tune-where CONDITION, --where ""')


def exit_status(evaluation: Evaluation, options: Namespace) -> int:
    failing = ("missed", "not_shown") if options.assured else ("missed",)
    return TARGET_NOT_KEPT if worst_status(outcomes_of(evaluation)) in failing else 0
