"""Which encoding a text file is in."""

from charset_normalizer import from_bytes

from engine.importing.choices import Question
from engine.text import msg

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS (cp932)",
    "euc_jp": "EUC-JP",
    "cp1252": "cp1252",
    "cp1250": "cp1250",
    "cp1251": "cp1251",
    "gb18030": "GB18030 (GBK)",
    "cp950": "Big5 (cp950)",
    "cp949": "EUC-KR (cp949)",
}
_UNICODE = ("utf_8", "utf_16")
# By the user's language. Among more than these, no detector tells two labels' encoding reliably.
LEGACY = {"ja": ("cp932",), "en": ("cp1252", "cp932")}


def is_legacy(encoding: str | None) -> bool:
    return encoding is not None and not encoding.lower().startswith("utf")


def detect_encoding(sample: bytes, legacy: tuple[str, ...]) -> str:
    candidates = [*_UNICODE, *legacy]
    matches = from_bytes(sample, cp_isolation=candidates, threshold=10)
    # Text is not valid UTF-8 by chance, though best() may find “çŠ¬” tidier than “犬”.
    match = next((each for each in matches if each.encoding == "utf_8"), matches.best())
    if match is None:
        message = msg("The file’s encoding is not one of the usual ones, or the file is corrupt.")
        raise Question(message, "encoding")
    return match.encoding
