"""Japanese papers are written in the plain style (である), and the app speaks in the polite one.

Only endings whose plain form is certain are changed. Text in 「」 is the user's, and stays.
"""

import re

_ENDINGS = {
    "用いました": "用いた",
    "用います": "用いる",
    "行いました": "行った",
    "行いませんでした": "行わなかった",
    "できました": "できた",
    "できます": "できる",
    "できません": "できない",
    "できませんでした": "できなかった",
    "ありました": "あった",
    "ありません": "ない",
    "ありませんでした": "なかった",
    "なりました": "なった",
    "足ります": "足りる",
    "ります": "る",
    "選びました": "選んだ",
    "除きました": "除いた",
    "含みます": "含む",
    "示します": "示す",
    "ていました": "ていた",
    "ています": "ている",
    "ていません": "ていない",
    "しました": "した",
    "とします": "とする",
    "判定します": "判定する",
    "でした": "であった",
    "いです": "い",
    "です": "である",
}
# A verb whose stem ends in an e sound is regular.
_AFTER_E = {"ました": "た", "ます": "る", "ません": "ない", "ませんでした": "なかった"}
_ENDING = re.compile(
    f"「[^」]*」|({'|'.join(_ENDINGS)})(?=[。（]|が、)"
    f"|(?<=[えけげせてねべめれ])({'|'.join(_AFTER_E)})(?=[。（]|が、)"
)


def for_print(text: str) -> str:
    def plain(found: re.Match[str]) -> str:
        return _ENDINGS.get(found[1]) or _AFTER_E.get(found[2]) or found[0]

    return _ENDING.sub(plain, text)
