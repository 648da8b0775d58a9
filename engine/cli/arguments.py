"""The options of `fourfold evaluate`."""

import argparse

from engine.cli.command import Parser
from engine.present.fields_of_work import FIELDS
from engine.present.layout import LAYOUTS
from engine.text import LANGUAGES


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        "evaluate", "Judge a classifier from four counts, a data file, a saved matrix or a project."
    )
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="several files, or a folder, are one data set; - is standard input",
    )

    add = parser.add_argument_group("four counts, in place of a file").add_argument
    for cell in ("tp", "fn", "fp", "tn"):
        add(f"--{cell}", metavar="N")
    add("--undecided-counts", metavar="POS,NEG", help="the undecided cases of each actual class")

    add = parser.add_argument_group("reading the file").add_argument
    add(
        "--actual",
        metavar="COL",
        help="the column of actual classes; COL:folder or COL:prefix of a path",
    )
    add("--predicted", metavar="COL", help="the column of predicted classes")
    add(
        "--score", metavar="COL", help="the column of scores; without --predicted it is thresholded"
    )
    add("--count", metavar="COL", help='how many cases each row stands for; "" for no such column')
    add("--weight", metavar="COL", help='the column of sampling weights; "" for none')
    add(
        "--unchecked",
        choices=["scale", "omit"],
        help="cases with no actual class were not checked and the others stand for them, or are left out",
    )
    add(
        "--called",
        action="append",
        default=[],
        metavar="CLASS=N",
        help="how many cases, or how much area, got that call in all, checked or not",
    )
    add("--rows", choices=["actual", "predicted"], help="what a finished matrix has on its rows")
    add("--sheet", metavar="NAME")
    add("--range", metavar="B2:D4", help="the block of the sheet to read, with its headings")
    add("--shape", choices=["cases", "matrix"], help="what the file holds")
    add("--header", choices=["yes", "no"], help="whether the table starts with column names")
    add("--hidden", choices=["read", "skip"], help="rows that a spreadsheet's filter hides")
    add("--encoding", metavar="NAME")
    add("--truth", metavar="FILE", help="a second file that holds the actual classes")
    add(
        "--on",
        metavar="COL",
        help='the id that joins the two files: COL, COL,COL, COL=COL, or "" for row order',
    )
    add("--score-for", metavar="LABEL", help="the class that a high score speaks for")
    add(
        "--score-is",
        choices=["class", "confidence"],
        help="one class's score, or the confidence in the predicted class",
    )
    add("--case", choices=["merge", "keep"], help="labels that differ only in letter case")
    add(
        "--map",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="read one label as another; may repeat",
    )
    for side in ("actual", "predicted"):
        add(
            f"--map-{side}",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help=f"--map for the {side} classes only; may repeat",
        )
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="LABEL",
        help="leave out the cases of this actual class; may repeat",
    )
    for name, value, text in (
        ("negative", "LABEL", "every other class is positive"),
        ("missing", "VALUE", 'a code such as 999 that is no value, or "" for none'),
        ("skip", "FILE", "a file of the folder that is not to be read"),
    ):
        add(f"--{name}", action="append", default=[], metavar=value, help=f"{text}; may repeat")
    add("--multi-label", action="store_true", help="a case has a set of labels")
    add("--raters", metavar="A,B,C", help='these columns are raters; "" for none')
    add("--keep-repeats", action="store_true", help="read files that have the same rows")
    add(
        "--find-class",
        action=argparse.BooleanOptionalAction,
        help="a prediction is the one class that its text names",
    )
    add("--pool", action="store_true", help="count the rows of stacked models together")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="WORD",
        help="a word such as NA that is a class; may repeat",
    )
    add(
        "--separate",
        action="append",
        default=[],
        metavar="LABEL",
        help="do not merge this label's spellings; may repeat",
    )

    add = parser.add_argument_group("the analysis").add_argument
    add("--positive", metavar="LABEL")
    add("--order", metavar="A,B,C", help="the classes have this order")
    add(
        "--undecided",
        action="append",
        default=[],
        metavar="LABEL",
        help="a prediction that is no decision; may repeat",
    )
    add(
        "--blank",
        choices=["unanswered", "undecided", "omit"],
        help="what a case with no prediction or score is",
    )
    add(
        "--cluster",
        metavar="COL",
        help='cases that share this value are not independent; "" says that they are',
    )
    add("--beta", metavar="B", help="of the F-beta score (default 2)")
    add("--methods", choices=["published", "conservative"], help="the set of interval methods")
    add("--interval", choices=["wilson", "exact"])
    add("--auc-interval", choices=["wilson", "delong"])
    add("--level", metavar="L", help="of the intervals (default 0.95)")
    add(
        "--where",
        action="append",
        default=[],
        metavar="COND",
        help="only these cases: COL=A,B, COL!=A, COL>=5 or COL<2026-10-01; may repeat",
    )
    add(
        "--by",
        metavar="COL[:PART]",
        help="the same results for each group; PART is day, week, month, weekday, hour, quartile or cuts:A,B",
    )
    add("--slices", action="store_true", help="search the columns for weak slices")
    add(
        "--require",
        action="append",
        default=[],
        metavar="TARGET",
        help="such as recall>=0.99; exit with 3 if it is missed; may repeat",
    )
    add("--like", metavar="PROJECT", help="read and judge FILE as that project does")
    add("--prevalence", metavar="P", help="the share of positives expected in use")
    add("--volume", metavar="N", help="the number of cases expected in use")

    group = parser.add_argument_group("the threshold")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--threshold", action="append", metavar="X", help="with --threshold-by, VALUE=X; may repeat"
    )
    add("--min-confidence", metavar="X", help="less confident cases are undecided")
    add("--min-accuracy", metavar="X", help="answer the most cases that keep this floor")
    add("--best", choices=["f1", "fbeta", "mcc", "youden", "cost"])
    add("--min-recall", metavar="X", help="the best precision above this floor")
    add("--min-precision", metavar="X", help="the best recall above this floor")
    add("--min-specificity", metavar="X", help="the best recall above this floor")
    add("--min-npv", metavar="X", help="the best specificity above this floor")
    add("--grey", metavar="LOW,HIGH", help="scores from LOW up to HIGH are undecided")
    add(
        "--grey-floors",
        metavar="RECALL,SPECIFICITY",
        help="the narrowest grey zone that keeps both floors",
    )
    add("--max-alerts", metavar="N", help="the best recall with at most N cases called positive")
    add = group.add_argument
    add("--threshold-by", metavar="COL", help="a threshold for each value of this column")
    add(
        "--assured",
        action="store_true",
        help="require the floor, and the targets, of the interval's limit",
    )
    add("--tune", metavar="FILE", help="choose the threshold on that file, and apply it to this")
    add(
        "--tune-where",
        action="append",
        default=[],
        metavar="COND",
        help="choose it on those cases; may repeat",
    )
    for option, error in (("--cost-fp", "a false alarm"), ("--cost-fn", "a miss")):
        add(option, metavar="X", help=f"what {error} costs: a number, COL, or COL:VALUE=X,VALUE=X")
    add("--cost-unit", metavar="UNIT", help="such as yen or $")
    add("--flip", action="store_true", help="read the score the other way round")

    add = parser.add_argument_group("other models; the first three may repeat").add_argument
    for option, value, meaning in (
        ("--versus", "COL|FILE", "another model's column, or its file; NAME=FILE names it"),
        ("--versus-threshold", "NAME=X", "one rival's own threshold"),
        ("--flip-versus", "NAME", "read one rival's score the other way round"),
    ):
        add(option, action="append", default=[], metavar=value, help=meaning)
    add("--baseline", metavar="COL|FILE", help="a rival to which the main model is held")
    add("--before", metavar="TP,FN,FP,TN", help="typed counts as the baseline")
    add("--no-worse", action="store_true", help="exit with 3 if it is worse than the baseline")
    add("--margin", metavar="D", help="of non-inferiority, in recall and specificity")
    add("--rank-by", metavar="METRIC", help="the metric that ranks the models and tests the groups")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="JSON in place of the readable table")
    add("--lang", choices=list(LANGUAGES))
    add("--field", choices=list(FIELDS), help="a field's words, first metrics and layout")
    add("--clinical", action="store_true", help="clinical names, such as sensitivity")
    add("--layout", choices=list(LAYOUTS))
    add("--percent", action="store_true", help="shares as percentages")
    add("--digits", type=int, choices=range(1, 9), default=3, metavar="N")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="also write a report (.pdf .html .docx .pptx .xlsx .md .csv .json), "
        "a figure (.png .svg .tiff .eps) or a project (.fourfold); may repeat",
    )
    add("--report", choices=["brief", "paper", "full"], help="the kind of report (default full)")
    add("--plot", metavar="ID", help="write this plot as a figure, such as roc, tradeoff or matrix")
    add("--width-mm", metavar="W", help="of a figure")
    add("--dpi", metavar="N", help="of a figure")
    add("--monochrome", action="store_true", help="a figure in black and white")
    add("--thresholds", metavar="FILE", help="also write the table of all thresholds as CSV")
    add("--title")
    add("--author")
    add("--index-test", metavar="NAME", help="what a paper calls the test")
    add("--reference-standard", metavar="NAME", help="what a paper calls the truth")
    add("--notes")
    add("--paper", choices=["a4", "letter"])
    add("--sections", metavar="A,B", help="the report's sections; see the manual")
    add("--all-columns", action="store_true", help="keep every column of the data in a project")
    options = parser.parse_args(arguments)
    options.group_thresholds = options.threshold if options.threshold_by else None
    is_single = options.threshold and not options.threshold_by
    options.threshold = options.threshold[-1] if is_single else None
    options.file = next(iter(options.files), None)
    if options.baseline is not None and options.baseline not in options.versus:
        options.versus.append(options.baseline)
    return options
