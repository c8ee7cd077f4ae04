"""What people's names, addresses and numbers look like. The patterns suit both Python's re and Arrow's RE2."""

import re

from nbgui.core.data.known_names import CHINESE_SURNAMES, GIVEN_NAMES, TITLES

_HAN = "\u3400-\u9fff"
_WAYS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|court|ct|way|place|pl|boulevard|blvd|terrace|crescent|gardens"
    "|grove|square|highway|hwy|parkway|circle|trail|row|walk|mews|hill"
)
_HOUSE = r"\d{1,5}[A-Za-z]?"

EMAIL = r"[0-9A-Za-zÀ-ɏ._%+'-]{1,64}[@＠][0-9A-Za-zÀ-ɏ-]+(?:\.[0-9A-Za-zÀ-ɏ-]+)+"
LINK = r"(?i:https?://|ftp://|www\.)[!-~]+"
LONG_NUMBER = r"[0-9０-９](?:[-.]?[0-9０-９]){6,}"
SPACED_NUMBER = "[+(]{0,2}[0-9０-９](?:[-. \xa0()]{0,3}[0-9０-９]){7,}"
"""Eight digits or more in groups, as in 07123 456789 and (212) 555-0123."""
STREET_ADDRESS = "|".join(
    (
        rf"(?i:(?:flat|apt|unit|suite)\.? ?\w{{1,4}},? )?{_HOUSE},? (?:[A-Za-z0-9'.-]+ ){{1,3}}(?i:{_WAYS})\b",
        rf"{_HOUSE},? (?i:rue|avenue|boulevard|chemin|allée|impasse) [^,;\n]{{3,30}}",
        rf"(?i:calle|avenida|rua|via|viale|piazza) [^,;\d\n]{{3,30}},? {_HOUSE}",
        rf"(?:[A-Za-zÀ-ɏ-]+ ?){{1,2}}(?i:straße|strasse|str\.|weg|gasse|platz|allee|straat|laan|gatan|vej) {_HOUSE}",
        rf"[{_HAN}]{{2,20}}(?:[路街道巷弄村]|小区|花园|胡同)(?:[0-9一二三四五六七八九十-]+(?:[号號弄栋幢楼樓室]|单元)+)+",
    )
)

_PLACEHOLDERS = (
    (LINK, "<link>"),
    (EMAIL, "<email>"),
    (STREET_ADDRESS, "<address>"),
    (rf"(?:{SPACED_NUMBER}|{LONG_NUMBER})[Xx]?", "<number>"),
    (rf"[{CHINESE_SURNAMES}](?:先生|女士|小姐|医生|老师|经理|师傅)", "<name>"),
)
_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ɏ'’]+(?:-?[A-Z][a-z]+)?"


def masked(text: str) -> str:
    """Return a text that may be shown to others, with a placeholder for each personal detail that it seems to hold.

    A name is known by a title or a common given name, so an unusual one on its own is missed.
    """
    for pattern, placeholder in _PLACEHOLDERS:
        text = re.sub(pattern, placeholder, text)
    return re.sub(rf"{_CAPITALISED}(?:\.? {_CAPITALISED})*", _with_name_masked, text)


def _with_name_masked(capitalised: re.Match[str]) -> str:
    """Mask a run of capitalised words from its first title or given name on."""
    words = capitalised[0].split(" ")
    for place, word in enumerate(words):
        plain = word.lower().rstrip(".")
        if plain in GIVEN_NAMES or (plain in TITLES and place + 1 < len(words)):
            return " ".join([*words[:place], "<name>"])
    return capitalised[0]
