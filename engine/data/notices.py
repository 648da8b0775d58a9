"""The messages that an import record can hold. A project saves each by its id."""

from engine.text import msg

NOTICES = {
    "quoted": msg("“{word}”"),
    "transposed_by_hand": msg("The rows and columns were then exchanged by hand."),
}
