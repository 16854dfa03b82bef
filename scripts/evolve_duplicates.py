"""Evolves the shipped duplicate settings: python -m scripts.evolve_duplicates CORPUS"""

from collections import Counter
from pathlib import Path
from random import Random

import click

from scripts.relistings import labelled_pairs
from tagger.evolve.engine import Settings
from tagger.evolve.matchers.tuning import tune_matcher
from tagger.links.duplicate_matcher import SHIPPED_MATCHER
from tagger.links.duplicates import COMPARABLE
from tagger.links.matching.comparisons import Comparisons
from tagger.links.matching.matcher import Matcher, Property, matcher_text

# Where the search starts, and what it has to beat.
HAND_MADE = Matcher(
    0.9,
    (
        Property("title", "dice", 0.2, 0.9, 0.8),
        Property("title", "same-numbers", 0.2, 0.5),
        Property("description", "dice", 0.4, 0.65, 0.8),
        Property("description", "same-numbers", 0.2, 0.5),
        Property("publisher", "dice", 0.4, 0.55),
        Property("start", "exact", 0.1, 0.55),
        Property("edition", "exact", 0.005, 0.5),
        Property("addresses", "dice", 0.4, 0.95, 0.6),
        Property("data", "dice", 0.2, 0.995, 0.6),
        Property("values", "dice", 0.2, 0.9, 0.8),
    ),
)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", default=SHIPPED_MATCHER, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--datasets", default=300, help="How many datasets are listed again, each in every way.")
@click.option("--seed", default=0)
def main(corpus: Path, out: Path, datasets: int, seed: int) -> None:
    rng = Random(seed)
    kinds, same, left, right = zip(*labelled_pairs(corpus, datasets, rng), strict=True)
    pairs = [(ours.listing().record(), theirs.listing().record()) for ours, theirs in zip(left, right, strict=True)]
    portals = [entry.publisher for entry in left]
    tuning = tune_matcher(pairs, same, rng, HAND_MADE, portals, Settings(generations=240), choices=COMPARABLE)
    out.write_text(matcher_text(tuning.matcher), encoding="utf-8")
    click.echo(f"{len(pairs)} pairs. On portals held out:\n  hand-made {tuning.before}\n  evolved   {tuning.after}")
    believed = tuning.matcher.margins(Comparisons.of(pairs)) > 0
    wrong = Counter(kind for kind, truth, belief in zip(kinds, same, believed, strict=True) if truth != belief)
    click.echo("Mistakes of the settings written, on all pairs:")
    for kind, total in Counter(kinds).items():
        click.echo(f"  {kind}: {wrong[kind]} of {total}")


if __name__ == "__main__":
    main()
