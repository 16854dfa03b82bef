from dataclasses import replace

import pytest

pytestmark = pytest.mark.slow

SCHOOLS = b"School,City,Pupils\n" + b"".join(b"School %d,Cordoba,%d\n" % (n, 100 + 7 * n) for n in range(12))


def stations(lat, lon):
    rows = (f"{n},{lat + n / 997:.5f},{lon + n % 5 / 499:.5f}\n" for n in range(12))
    return f"id,latitude,longitude\n{''.join(rows)}".encode()


def add(town, name, content, **fields):
    town.server.files[f"{name}.csv"] = content
    town.add(name, f"{name}.csv", **fields)


def place(town, name):
    found = town.result(name).summary.coverage.place
    return found and found.label()


@pytest.mark.parametrize(("private", "expected"), [(False, "Córdoba, Spain"), (True, None)])
def test_the_country_that_public_datasets_show_settles_earlier_ones_without_a_download(town, private, expected):
    add(town, "schools", SCHOOLS)
    town.run()
    assert place(town, "schools") is None
    for name, point in {"madrid": (40.42, -3.7), "seville": (37.39, -5.99), "bilbao": (43.26, -2.93)}.items():
        add(town, name, stations(*point), private=private)
    town.run()
    assert place(town, "schools") == expected
    assert sum(town.server.answers.values()) == 3


def test_a_new_option_reaches_stored_datasets(town):
    add(town, "schools", SCHOOLS)
    town.run()
    town.settings = replace(town.settings, country="AR")
    town.run()
    assert place(town, "schools") == "Córdoba, Argentina"
    assert town.published == ["schools"]
    assert town.run() == []


def test_the_title_settles_a_namesake_and_a_verdict_takes_the_place_away(town):
    add(town, "schools", SCHOOLS, title="Colegios de Andalucía")
    town.run()
    assert place(town, "schools") == "Córdoba, Spain"
    verdict = town.judge("schools", "City", town.column_tag("schools", "City"), accepted=False)
    assert place(town, "schools") is None
    town.undo(verdict)
    assert place(town, "schools") == "Córdoba, Spain"
