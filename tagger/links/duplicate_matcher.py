"""The matcher that decides whether two listings are the same dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tagger.links.duplicates import Listing, duplicate_reason, told_apart
from tagger.links.matching.comparisons import Comparisons
from tagger.links.matching.matcher import Matcher, parse_matcher
from tagger.shipped import GRAPHS

SHIPPED_MATCHER = GRAPHS / "duplicates.toml"


@dataclass(frozen=True)
class Decision:
    probability: float
    # None unless they are the same.
    reason: str | None
    margin: float


@lru_cache(maxsize=4)
def duplicate_matcher(text: str | None) -> Matcher:
    """A portal's own settings, or else the shipped ones."""
    return parse_matcher(text or SHIPPED_MATCHER.read_text(encoding="utf-8"), "The duplicate settings")


def compare(listings: Sequence[tuple[Listing, Listing]]) -> Comparisons:
    return Comparisons.of([(left.record(), right.record()) for left, right in listings])


def judge(listings: Sequence[tuple[Listing, Listing]], matcher_text: str | None) -> list[Decision]:
    decisions = []
    for pair, each in zip(listings, duplicate_matcher(matcher_text).judge(compare(listings)), strict=True):
        same = each.same and not told_apart(*pair, by_edition=matcher_text is None)
        decisions.append(Decision(each.probability, str(duplicate_reason(*pair)) if same else None, abs(each.margin)))
    return decisions
