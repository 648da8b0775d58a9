"""Reads the settings that are typed as numbers, in the window and on the command line alike."""

import math

from engine.text import msg
from engine.text.errors import InputError
from engine.text.typed_numbers import parse_count, parse_number, plain_digits


def parse_beta(text: str) -> float:
    beta = parse_number(text)
    if not 0.001 <= beta <= 1000:
        raise InputError(msg("β must lie between 0.001 and 1,000."))
    return beta


def parse_cost(text: str) -> float:
    cost = parse_number(text)
    if not 0 <= cost <= 1e15:
        raise InputError(msg("A cost must lie between 0 and 10¹⁵."))
    return cost


def parse_total(text: str) -> float:
    """Reads how many got a call in all. An area need not be whole."""
    total = parse_number(text)
    if not 0 < total <= 1e15:
        raise InputError(msg("A total must lie above 0, and at most at 10¹⁵."))
    return total


def parse_share(text: str) -> float:
    share = parse_number(text)
    if not 0 <= share <= 1:
        raise InputError(msg("Give a share between 0 and 100%, such as 2%."))
    return share


def as_percentage(text: str, above: float = -math.inf) -> str:
    """Reads the text for a field that shows percentages, where a bare 5 means 5%."""
    is_bare = "%" not in plain_digits(text)
    return f"{text}%" if is_bare and parse_number(text) > above else text


def parse_level(text: str) -> float:
    level = parse_number(text)
    if not 0.5 <= level <= 0.999:
        raise InputError(msg("The level must lie between 0.5 and 0.999, such as 0.95 or 95%."))
    return level


def parse_volume(text: str) -> int:
    volume = parse_count(text)
    if not volume:
        raise InputError(msg("The number of cases must be above 0."))
    return volume
