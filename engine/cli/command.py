"""What the commands share: their parser, their language, and how they refuse."""

import argparse
import errno
import locale
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from engine.text import Wording, msg
from engine.text.errors import InputError

STOPPED, REFUSED = 1, 2


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"fourfold {command}", description=description, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(msg("The options are not right: {problem}", problem=message), "--help")


def run_command(
    parse: Callable[[], argparse.Namespace], work: Callable[[argparse.Namespace, str], int]
) -> int:
    """`work` takes the options, which must have `--lang`, and the language to answer in."""
    language = _system_language()
    try:
        options = parse()
        language = options.lang or language
        with _watching_output():
            return work(options, language)
    except (BrokenPipeError, KeyboardInterrupt):
        return STOPPED
    except InputError as error:
        message = error.message
        if error.option:
            message = msg("{problem} (See {option}.)", problem=message, option=error.option)
        print(f"fourfold: {Wording(language)(message)}", file=sys.stderr)
        return REFUSED


@contextmanager
def _watching_output() -> Iterator[None]:
    """Files' errors are put into words where they happen, so any that is left is the output's."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Or Python tries again as it exits, and prints a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # The second is Windows's closed pipe.
            raise BrokenPipeError from None
        problem = msg("The output could not be written: {reason}.", reason=error.strerror or "")
        raise InputError(problem) from None


def _system_language() -> str:
    named = next(
        filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None
    )
    return "ja" if (named or locale.getlocale()[0] or "").lower().startswith("ja") else "en"
