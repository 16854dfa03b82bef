"""Rules from a dataset's column tags and words to its topics, groups or tags."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from zlib import crc32

import numpy as np

from tagger.evolve.engine import Settings, evolve
from tagger.evolve.rules.fields import Rows, Terms, as_rows
from tagger.evolve.rules.genomes import Cases, RuleSet, RuleSets
from tagger.tagging.rules import Rule, rule_words

SETTINGS = Settings(population=100, generations=100, crossover=0.3, patience=30)
MIN_EXAMPLES = 8
MAX_TARGETS = 50
MIN_PRECISION = 0.7
_WORDS_A_TARGET = 150
# A rule is published without anyone looking, so a wrong claim costs as much as this many right ones gain.
_COST_OF_A_MISTAKE = 3


@dataclass(frozen=True)
class Example:
    """A dataset. `texts` are its title, description and column names."""

    tags: Collection[str]
    texts: Sequence[str]
    targets: Collection[str]

    @cached_property
    def words(self) -> frozenset[str]:
        return rule_words(self.texts)

    @cached_property
    def held_out(self) -> bool:
        """A third, by title without its numbers: editions of one dataset stay together, and so does every run."""
        title = sorted(word for word in rule_words(self.texts[:1]) or self.words if word.isalpha())
        return crc32(" ".join(title).encode()) % 3 == 0


def learn_rules(examples: Iterable[Example], rng: Random, settings: Settings = SETTINGS) -> list[Rule]:
    """Up to ten rules for each of the commonest targets; those that prove imprecise on held-out examples are dropped.

    A dataset with no target at all is taken as unlabelled, and ignored.
    """
    labelled = [example for example in examples if example.targets]
    seen = [example for example in labelled if not example.held_out]
    spread = Counter(word for example in seen for word in example.words)
    sizes = Counter(target for example in seen for target in sorted(set(example.targets)))
    rules: list[Rule] = []
    for target, size in sizes.most_common(MAX_TARGETS):
        if MIN_EXAMPLES <= size < len(seen):
            rules += _evolve_for(target, seen, spread, settings, rng)
    precise = [rule for rule in measure_rules(rules, labelled) if (rule.precision or 0) >= MIN_PRECISION]
    return sorted(precise, key=lambda rule: (rule.target, -(rule.precision or 0)))


def measure_rules(rules: Iterable[Rule], examples: Iterable[Example]) -> list[Rule]:
    """Give each rule its precision on the held-out examples; one that holds for none keeps what it had.

    One right and one wrong case are added to the count, so that three out of three is not certainty.
    """
    judges = [example for example in examples if example.targets and example.held_out]
    measured = []
    for rule in rules:
        verdicts = [rule.target in example.targets for example in judges if rule.holds(example.tags, example.words)]
        precision = round((sum(verdicts) + 1) / (len(verdicts) + 2), 2)
        measured.append(replace(rule, precision=precision) if verdicts else rule)
    return measured


def _evolve_for(target: str, seen: list[Example], spread: Counter[str], settings: Settings, rng: Random) -> list[Rule]:
    wanted = np.array([target in example.targets for example in seen])
    members = [example for example in seen if target in example.targets]
    tags = Terms("tags", sorted({tag for each in members for tag in each.tags}), [each.tags for each in seen])
    words = Terms("words", _telling_words(members, spread, len(seen)), [each.words for each in seen])
    cases, truth = Cases([tags, words], len(seen)), as_rows(wanted)
    species = RuleSets(cases.fields, wanted.astype(int), np.flatnonzero(wanted))
    best = evolve(species, lambda rules: _gain(cases, truth, rules), settings, rng).best
    return [
        Rule(frozenset(tags.terms[i] for i in of_tags), frozenset(words.terms[i] for i in of_words), target)
        for (of_tags, of_words), _ in best
        if of_tags or of_words
    ]


def _gain(cases: Cases, truth: Rows, rules: RuleSet) -> float:
    claimed = cases.vote(rules, 0)[1]
    right = (claimed & truth).bit_count()
    gain = right - _COST_OF_A_MISTAKE * (claimed.bit_count() - right) - cases.size(rules)
    return gain / truth.bit_count()


def _telling_words(members: list[Example], spread: Counter[str], total: int) -> list[str]:
    """Those most over-represented. Numbers date quickly, and very short words read as noise."""
    within = Counter(word for example in members for word in example.words if len(word) > 2 and not word.isdigit())
    excess = {
        word: (count - spread[word] * len(members) / total) * count / spread[word]
        for word, count in within.items()
        if count > 2
    }
    return sorted(excess, key=lambda word: (-excess[word], word))[:_WORDS_A_TARGET]
