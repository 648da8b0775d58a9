"""Why a model falls short: findings, groups, rivals and the cases behind a cell."""
