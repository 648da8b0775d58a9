"""The messages that an import record can hold. A project saves each by its id."""

from engine.data.record import ROLE_NAMES
from engine.text import msg

NOTICES = {
    "quoted": msg("“{word}”"),
    "transposed_by_hand": msg("The rows and columns were then exchanged by hand."),
    # The file and its table
    "lines_above": msg("Skipped {n} {n:line|lines} above the table."),
    "second_header": msg("Skipped line {line}, which holds units or more names."),
    "summary_rows": msg("Skipped {n} {n:row|rows} of totals or repeated headers."),
    "hidden_rows": msg(
        "{n} {n:row is|rows are} hidden in the sheet, by a filter or by hand. Hidden rows are read like the others."
    ),
    "hidden_skipped": msg("The sheet hides {n} {n:row|rows}, which {n:was|were} not read."),
    "rows_below_range": msg("The sheet goes on directly below {range}. Those rows were not read."),
    "unused_formulas": msg(
        "{n} {n:formula|formulas} in the sheet {n:was|were} never calculated, and {n:is|are} not used."
    ),
    "encoding_guessed": msg(
        "The text is not Unicode. Its encoding was guessed to be {encoding}, which gives the classes {labels}."
    ),
    "time_zone": msg("The times in “{name}” were read in the time zone {zone}."),
    "joined_by_order": msg("The two files share no id, so they were matched row by row."),
    "filled_down": msg(
        "In {n} {n:row|rows}, a blank label was read as the one above it, as in a pivot table."
    ),
    "nothing_ignored": msg("No case has the actual class {labels}, so none was left out for that."),
    "rows_of_counts": msg("Each of the {n} rows gives its own TP, FN, FP and TN."),
    "empty_sets": msg("{n} empty {n:row was|rows were} read as {n:a case|cases} with no label."),
    "label_sets": msg(
        "A case may have any of {n} labels. The matrix counts each label of each case."
    ),
    "stacked_matrices": msg("The file holds {n} matrices, one under another."),
    "stacked_files": msg(
        "The {n} files were read as one table, and “{name}” says which each case came from. Line numbers count through that table."
    ),
    "extra_columns": msg("Only some of the files have {columns}, which was left out."),
    "files_skipped": msg("{names} {n:was|were} not read."),
    "files_empty": msg("{names} {n:has|have} no cases."),
    "one_hot": msg("The one class that is marked in {columns} was read as the case’s class."),
    "confidence_apart": msg("“{name}” was read as a class followed by its confidence."),
    "missing_codes": msg("{codes} was read as no value."),
    "class_found": msg(
        "Each answer in “{name}” was read as the one class that it names. The others are undecided."
    ),
    "against_negative": msg("Every class but {labels} was read as “{positive}”."),
    "score_unused": msg(
        "{columns} may be a score or one of the model’s inputs, so it is not used. You can choose it as the score."
    ),
    # The columns
    "role_by_values": msg("“{name}” was read as: {role}. It is the only column whose values fit."),
    "no_header": msg(
        "The file has no header. The first column of labels was read as actual and the second as predicted."
    ),
    "two_raters": msg(
        "“{first}” and “{second}” were read as two raters, with the first as the one to compare against."
    ),
    "predictions_are_scores": msg(
        "“{name}” holds numbers, not classes, so it was read as a score."
    ),
    "several_scores": msg("Several columns may be scores, so none is used: {columns}."),
    "score_is_verdict": msg(
        "“{name}” only says whether the prediction was right, so it is not used as a score."
    ),
    "score_mostly_empty": msg("“{name}” is empty in too many rows, so it is not used as a score."),
    "count_column": msg("Each row stands for as many cases as “{name}” says."),
    "unused_weights": msg("“{name}” may hold weights. It is not used, so the cases count equally."),
    "weight_column": msg("Each case is counted by its sampling weight in “{name}”."),
    "unchecked_by_call": msg(
        "{n} {n:case was|cases were} not checked. The checked cases with the same call stand for them."
    ),
    "unchecked_by_score": msg(
        "{n} {n:case was|cases were} not checked. The checked cases on the same side of the score {split} stand for them."
    ),
    "called_not_carried": msg(
        "The earlier file held only the cases that were checked. This one is taken as it is, until its totals called in all are given."
    ),
    "stacked_models": msg(
        "The same cases seem to come once for each value of {columns}. Figures for all the rows pool them."
    ),
    "beyond_limits": msg(
        "{n} {n:value|values} of “{name}” {n:is|are} infinite or beyond a limit, and {n:ranks|rank} lowest or highest."
    ),
    "score_gaps": msg(
        "{n} {n:row has|rows have} no readable score in “{name}”. The matrix of the file’s predictions counts every row; results from the score use only those that have one."
    ),
    "largest_score": msg("The predicted class is the one with the largest score."),
    "confidence_orders": msg(
        "“{name}” was read as the confidence in the predicted class. Less confident cases can be left to a person."
    ),
    "confidence_turned": msg(
        "“{name}” is the confidence in the predicted class, so it was turned into the probability of “{label}”."
    ),
    "score_speaks_for": msg("A higher “{name}” points to “{label}”."),
    "percent": msg("“{name}” was read as a probability in percent."),
    "clustered": msg(
        "The cases come from {n} {n:value|values} of “{name}”, and those that share one are not independent. The intervals allow for that."
    ),
    "never_clustered": msg("No value of “{name}” comes twice, so the cases count as independent."),
    "said_independent": msg("“{name}” repeats, but you said that the cases are independent."),
    # The classes
    "undecided": msg("The result {labels} was read as undecided, and not as a class."),
    "nothing_undecided": msg("No case has the result {labels}, so none is undecided for that."),
    "numbers_named": msg(
        "The numbered classes were named after the score columns, in their order: {labels}."
    ),
    "case_kept": msg("These labels differ only in letter case and were kept apart: {labels}."),
    "actual_mapped": msg("The actual class “{old}” was read as “{new}”."),
    "prediction_mapped": msg("The prediction “{old}” was read as “{new}”."),
    "never_actual": msg("{labels} appears among the predictions, but never as an actual class."),
    "positive_by_convention": msg("The positive class is “{label}”, by convention."),
    "positive_of_equals": msg(
        "The positive class is taken to be “{label}”; the two are equally common."
    ),
    "positive_is_rarer": msg("The positive class is taken to be “{label}”, the rarer one."),
    "positive_in_file": msg("The file names “{label}” as the positive class."),
    "positive_of_bare": msg(
        "The classes are numbered 0 and 1, and 1 was taken as positive, so TP is the bottom right cell: {tp}."
    ),
    # A finished matrix
    "axes_assumed": msg(
        "It is not clear which side holds the actual classes. Rows were read as the actual classes and columns as the predicted ones, as scikit-learn writes them."
    ),
    "totals_match": msg("The totals match the counts, and were not counted again."),
    "empty_cells": msg("Read {n} empty {n:cell|cells} as 0."),
    "cases_unlabelled": msg("Left out {n} {n:case|cases} with no label."),
    "cases_ignored": msg("Left out {n} {n:case|cases} whose actual class is {labels}."),
    "matched_by_position": msg(
        "The two sides have different names, and were matched by position: {pairs}."
    ),
    "matched_by_sense": msg(
        "The predictions were read as the actual classes of like meaning: {pairs}."
    ),
    "pair": msg("“{old}” as “{new}”"),
    # Why a row was left out
    "no_label": msg("no label in “{name}”"),
    "unlabelled": msg("no label"),
    "no_output": msg("no prediction in “{name}”"),
    "no_score": msg("no readable score in “{name}”"),
    "ignored": msg("its actual class is {labels}"),
    "under_the_table": msg("it stands under the table, with labels that the table does not have"),
    "not_in_truth": msg("its “{name}” is not in the truth file"),
    "repeated": msg("it repeats an earlier row with the same “{name}”"),
    "no_prediction": msg("a row of the truth file has no prediction"),
    # Only in projects that earlier versions saved
    "no_result": msg("no result in “{name}”, which counts as undecided"),
    "axes_unnamed": msg(
        "The file does not name its axes. Rows were read as the actual classes and columns as the predicted ones, as scikit-learn writes them."
    ),
    "totals_dropped": msg("The last row and column are totals, and were not counted."),
    "stacked_pooled": msg(
        "Each “{case}” occurs once for each “{model}”, so the file stacks several models and the overall figures pool them. Split it by “{model}” to judge each one."
    ),
    **{f"role_{role}": name for role, name in ROLE_NAMES.items()},
}
