"""Figures and dates in other scripts, rewritten as the parsers know them."""

import re
import unicodedata

_SIGNS = str.maketrans("٫٬٪", ".,%", "\u200e\u200f\u061c")
_DIGIT = re.compile(r"[^\D0-9]")
# The year before the first of each Japanese era, and of Taiwan's calendar.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_CJK_DATE = re.compile(
    rf"(?:(?:中華)?(?P<era>{'|'.join(_ERAS)}) ?(?P<reign>\d{{1,3}}|元)|(?P<year>\d{{4}})) ?[年년]"
    r"(?: ?(?P<month>\d\d?) ?[月월]份?(?: ?(?P<day>\d\d?) ?[日일号號].*)?)?"
)


def western(text: str) -> str:
    """The text, with "٢٠٢١" as "2021" and "2020年3月2日" as "2020-03-02"."""
    if text.isascii():
        return text
    text = _DIGIT.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text)).translate(_SIGNS)
    if not (found := _CJK_DATE.fullmatch(text)):
        return text
    year = found["year"] or _ERAS[found["era"]] + int(found["reign"].replace("元", "1"))
    return "-".join([str(year), *(part.zfill(2) for part in found.group("month", "day") if part)])
