"""A small picture of a dataset's links, as SVG to place in a page."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

from tagger.links.cards import Link

KIND_LABELS = {"duplicate": "Duplicate", "series": "Same series", "joinable": "Can be joined", "related": "Related"}
# Colour and dashes, so that neither alone tells the kinds apart. They show on light and dark pages.
_STROKES = {
    "duplicate": ("#c2557a", "1 5"),
    "series": ("#3b82c4", "none"),
    "joinable": ("#2e9470", "9 4"),
    "related": ("#b07d1e", "3 4"),
}
MOST_DRAWN = 8
_ROW, _WIDTH, _HUB_X, _SPOKE_X = 36, 400, 26, 116
_TITLE_LETTERS = 40


def neighbourhood_svg(title: str, links: Sequence[Link], labels: Mapping[str, str] = KIND_LABELS) -> str:
    """The dataset, with a line to each of its best links. Empty where there are none. All text is escaped."""
    drawn = _best_of_each_kind(links)
    if not drawn:
        return ""
    height = _ROW * len(drawn) + 8
    middle = height // 2
    said = "; ".join(f"{labels[link.kind]}: {link.other_title or link.other_name}" for link in drawn)
    spokes = "".join(_spoke(link, labels[link.kind], title, middle, _ROW * row + 22) for row, link in enumerate(drawn))
    return (
        f'<svg class="autotag-neighbourhood" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" height="{height}" '
        f'role="img" aria-label="{escape(f"{title}. {said}")}" fill="currentColor" font-size="12" '
        f'style="max-width:100%;height:auto;direction:ltr">{spokes}'
        f'<circle cx="{_HUB_X}" cy="{middle}" r="16" opacity=".15"/>'
        f'<circle cx="{_HUB_X}" cy="{middle}" r="10"><title>{escape(title)}</title></circle></svg>'
    )


def _best_of_each_kind(links: Sequence[Link]) -> list[Link]:
    """Take from the kinds in turn, so that a long series does not crowd out a join."""
    by_kind = [[link for link in links if link.kind == kind] for kind in _STROKES]
    turns = sorted((turn, order) for order, own in enumerate(by_kind) for turn in range(len(own)))[:MOST_DRAWN]
    return [by_kind[order][turn] for turn, order in sorted(turns, key=lambda place: place[::-1])]


def _spoke(link: Link, label: str, own_title: str, middle: int, y: int) -> str:
    colour, dashes = _STROKES[link.kind]
    bend, title = (_HUB_X + _SPOKE_X) // 2, link.other_title or link.other_name
    return (
        f'<g><title>{escape(title)}</title><path d="M{_HUB_X} {middle}C{bend} {middle} {bend} {y} {_SPOKE_X} {y}" '
        f'fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round" stroke-dasharray="{dashes}"/>'
        f'<circle cx="{_SPOKE_X}" cy="{y}" r="6" fill="{colour}"/>'
        f'<text x="{_SPOKE_X + 13}" y="{y - 1}">{escape(_shortened(title, own_title))}</text>'
        f'<text x="{_SPOKE_X + 13}" y="{y + 12}" font-size="10" opacity=".75">{escape(label)}</text></g>'
    )


def _shortened(title: str, own_title: str) -> str:
    """Words that the two titles share go first, longest run first, since the rest is what tells them apart."""
    if len(title) <= _TITLE_LETTERS:
        return " ".join(title.split())
    shared = set(own_title.split())
    runs = [(common, " ".join(words)) for common, words in groupby(title[:500].split(), shared.__contains__)]
    pieces = [text for _, text in runs]
    for at in sorted(range(len(runs) - 1), key=lambda at: -len(pieces[at])):
        if runs[at][0] and len(pieces[at]) > 8 and len(" ".join(pieces)) > _TITLE_LETTERS:
            pieces[at] = "…"
    text = " ".join(pieces)
    return text if len(text) <= _TITLE_LETTERS else f"{text[: _TITLE_LETTERS - 1].rstrip()}…"
