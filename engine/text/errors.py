"""Errors whose text is meant for the user."""

from engine.text import Message, Wording, msg


class InputError(Exception):
    """It is raised for input that cannot be used.

    `option` is the command line's way out, if it has one.
    """

    def __init__(self, message: Message, option: str | None = None) -> None:
        super().__init__(Wording()(message))
        self.message = message
        self.option = option


CORRUPT = msg("The file is corrupt or cut short. Export it again.")

EMPTY = msg("The file is empty.")

NO_ROWS = msg("The file has a header but no rows of data.")
