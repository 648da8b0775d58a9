"""Words and figures as the user reads them."""

from engine.text.messages import Figure, Listing, Message, Text, msg
from engine.text.wording import LANGUAGES, Wording

__all__ = ["LANGUAGES", "Figure", "Listing", "Message", "Text", "Wording", "msg"]
