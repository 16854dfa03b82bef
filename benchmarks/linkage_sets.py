"""Files of records with known matches, for the matcher's benchmarks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from random import Random
from string import ascii_lowercase

from tagger.evolve.matchers.files import read_record_files
from tagger.evolve.matchers.search import Problem, Truth, pose
from tagger.links.matching.linkage import RecordFile, match_records, record_numbers
from tagger.links.matching.matcher import Matcher
from tagger.tables.records import read_records


@dataclass(frozen=True)
class LinkageSet:
    left: RecordFile
    right: RecordFile | None
    matches: Collection[tuple[str, str]]

    def posed(self, rng: Random) -> tuple[Problem, Truth]:
        problem, numbers = pose(self.left, self.right, rng), record_numbers(self.left, self.right)
        return problem, problem.truth({(numbers[0, a], numbers[bool(self.right), b]) for a, b in self.matches})

    def f1(self, matcher: Matcher) -> float:
        """Of what `autotag match` would write."""
        found = match_records(matcher, self.left, self.right)
        return 2 * len(set(found).intersection(self.matches)) / (len(found) + len(self.matches))

    def halves(self, rng: Random) -> list["LinkageSet"]:
        """No record is in both, and records that match stay together."""
        sides: defaultdict[tuple[bool, str], int] = defaultdict(lambda: rng.randrange(2))
        for ours, theirs in sorted(self.matches):
            sides[False, ours] = sides[bool(self.right), theirs]

        def part(file: RecordFile, is_right: bool, side: int) -> RecordFile:
            kept = [row for row, name in enumerate(file.ids) if sides[is_right, name] == side]
            return replace(file, ids=[file.ids[row] for row in kept], rows=[file.rows[row] for row in kept])

        return [
            LinkageSet(
                part(self.left, False, side),
                self.right and part(self.right, True, side),
                {(a, b) for a, b in self.matches if sides[False, a] == sides[bool(self.right), b] == side},
            )
            for side in (0, 1)
        ]

    def as_one_file(self) -> "LinkageSet":
        assert self.right
        both = replace(self.left, ids=[*self.left.ids, *self.right.ids], rows=[*self.left.rows, *self.right.rows])
        return LinkageSet(both, None, self.matches)


def from_corpus(corpus: Path, name: str) -> LinkageSet:
    folder = corpus / "linkage" / name
    matches = read_records(folder / "matches.csv")
    files = read_record_files(folder / "left.csv", folder / "right.csv")
    return LinkageSet(*files, set(zip(matches["left"], matches["right"], strict=True)))


def clusters(count: int, rng: Random, sizes: range = range(3, 7)) -> LinkageSet:
    """Made-up businesses, each listed several times with slips and gaps. Branches of a chain share a name."""

    def words(number: int) -> list[str]:
        return ["".join(rng.choice("bcdfghklmnprstvw") + rng.choice("aeiou") for _ in range(3)) for _ in range(number)]

    names, streets, towns = words(count // 3), words(count // 5 + 1), words(count // 50 + 1)
    ids, rows, matches = [], [], set()
    for _ in range(count):
        business = {
            "name": f"{rng.choice(names)} {rng.choice(['hotel', 'cafe', 'garage'])}",
            "address": f"{rng.randint(1, 99)} {rng.choice(streets)} street",
            "town": rng.choice(towns),
            "founded": str(rng.randint(1950, 2020)),
        }
        listed = [f"{len(ids) + copy:08}" for copy in range(rng.choice(sizes))]
        ids += listed
        rows += [{field: _miscopied(value, rng) for field, value in business.items()} for _ in listed]
        matches.update(combinations(listed, 2))
    return LinkageSet(RecordFile("clusters", tuple(rows[0]), ids, rows), None, matches)


def _miscopied(value: str, rng: Random) -> str:
    place, chance = rng.randrange(len(value)), rng.random()
    if chance < 0.3:
        return value[:place] + rng.choice(ascii_lowercase) + value[place + 1 :]
    return value.rpartition(" ")[0] if chance < 0.42 else value
