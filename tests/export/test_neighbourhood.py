from dataclasses import replace
from xml.etree import ElementTree

from tagger.export.neighbourhood import MOST_DRAWN, neighbourhood_svg
from tests.export.samples import link


def test_nothing_is_drawn_without_links():
    assert neighbourhood_svg("Grants", []) == ""


def test_titles_stay_text_and_are_read_out():
    title = '"><script>x</script> & co'
    svg = ElementTree.fromstring(neighbourhood_svg(title, [replace(link("wards"), other_title=title)]))
    assert svg.get("aria-label") == f"{title}. Can be joined: {title}"
    assert [each.text for each in svg.iter("text")] == [title, "Can be joined"]


def test_a_long_series_leaves_room_for_a_join_and_keeps_its_dates():
    months = [link(f"payments to suppliers of over five hundred pounds 2025-{n:02}", "series") for n in range(1, 13)]
    own = months.pop().other_title
    texts = [
        each.text for each in ElementTree.fromstring(neighbourhood_svg(own, [*months, link("wards")])).iter("text")
    ]
    assert len(texts) == 2 * MOST_DRAWN
    assert texts[0] == "… 2025-01"
    assert texts[-2] == "Wards"
