import pytest

from engine.data.notices import NOTICES
from engine.importing import recording
from engine.text import Listing, Message

KNOWN = {notice.template for notice in NOTICES.values()}


def templates(text):
    if isinstance(text, Message):
        yield text.template
    inner = text.values.values() if isinstance(text, Message) else ()
    for each in text.items if isinstance(text, Listing) else inner:
        yield from templates(each)


@pytest.fixture(autouse=True)
def every_notice_has_an_id(monkeypatch):
    """In every import that these tests make: a project saves its record's messages by their ids."""
    make = recording.ImportRecord

    def checked(**fields):
        record = make(**fields)
        texts = Listing((*record.notices, *(entry.reason for entry in record.left_out)))
        assert set(templates(texts)) <= KNOWN
        return record

    monkeypatch.setattr(recording, "ImportRecord", checked)
