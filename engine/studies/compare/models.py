"""The comparison of a data set's models, which several studies share."""

from engine.project.evaluation import Evaluation
from engine.studies.compare.baseline import Baseline
from engine.studies.compare.comparison import Comparison
from engine.studies.study import Study, Topic
from engine.system.lazy import lazy
from engine.text import msg


class Models(Study):
    id = "baseline"
    topic = Topic("rivals", msg("Other models"))
    Settings = Baseline

    @lazy
    def comparison(self) -> Comparison:
        """Has the models in the data set's order, and none during a what-if."""
        main, dataset = self.evaluation, self.evaluation.dataset
        models: list[Evaluation] = []
        if dataset and not main.is_what_if:
            names = dataset.cases.model_names
            models = sorted((main, *main.rivals), key=lambda each: names.index(each.model_name))
        return Comparison(models, self.progress)
