import msgspec

from tagger.store.links.updating import load_descriptions, save_descriptions
from tagger.store.links.upgrade import find_series
from tests.store.links.shelf import dataset, spending


def test_the_first_releases_datasets_get_their_series_and_keep_their_verdicts(shelf):
    shelf.add(*(dataset(f"y{n}", spending(n), title=f"Spending {2020 + n}") for n in range(3)))
    shelf.say("y0", "y2", "series", False)
    with shelf.engine.begin() as db:
        stored = load_descriptions(db, ["y0", "y1", "y2"]).values()
        old = [type(each)(**vars(each) | {"card": msgspec.structs.replace(each.card, edition=None)}) for each in stored]
        save_descriptions(db, old, None)
    assert not shelf.links("y0", "series")
    with shelf.engine.begin() as db:
        find_series(db)
    assert [(link.other, link.step) for link in shelf.links("y0").values()] == [("y1", 1)]
