"""ckan autotag rules"""

from pathlib import Path
from random import Random

import click
from sqlalchemy.engine import Connection

from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from ckanext.autotag.extensions import vocabulary
from tagger.cli.options import EXISTING_FILE, seed_option
from tagger.errors import AutotagError
from tagger.evolve.rules.catalogue import MIN_EXAMPLES, Example, learn_rules, measure_rules
from tagger.store.model_versions import current_version, switch_version
from tagger.store.results import public_pages
from tagger.tables.text_files import read_text
from tagger.tagging.records import TaggedDataset
from tagger.tagging.rules import parse_rules, rules_text

TARGETS = ("groups", "tags", "topics")


@click.group()
def rules() -> None:
    """Readable rules that give datasets the portal's own groups and tags, as auto-tags."""


@rules.command()
@click.option("--target", type=click.Choice(TARGETS), default="groups", help="What the rules are to predict.")
@seed_option
def learn(target: str, seed: int) -> None:
    """Print rules learnt from the public datasets. They take effect only when loaded."""
    with engine().connect() as db:
        examples = _examples(db, target)
    if not (learnt := learn_rules(examples, Random(seed))):
        raise AutotagError(f"No precise rule was found. Each of the {target} needs well over {MIN_EXAMPLES} datasets.")
    click.echo(rules_text(learnt), nl=False)


@rules.command()
def show() -> None:
    """Print the rules in use."""
    with engine().connect() as db:
        click.echo(current_version(db).rules or rules_text([]), nl=False)


@rules.command()
@click.argument("file", type=EXISTING_FILE)
def load(file: Path) -> None:
    """Measure a file's rules on the portal, and use them in place of the present ones."""
    with switching() as db:
        given = parse_rules(read_text(file), str(file), vocabulary(db).tags)
        for target in TARGETS:
            examples = _examples(db, target)
            # A rule is judged only by the datasets that have been given its kind of target.
            used = {name for example in examples for name in example.targets}
            others = [rule for rule in given if rule.target not in used]
            given = (*others, *measure_rules((rule for rule in given if rule.target in used), examples))
        switch_version(db, f"{len(given)} rules loaded", rules=rules_text(given))
        click.echo(rules_text(given))


def _examples(db: Connection, target: str) -> list[Example]:
    """Public datasets only, since a rule's words are shown as its reason."""
    return [_example(tagged, target) for page in public_pages(db) for tagged in page]


def _example(tagged: TaggedDataset, target: str) -> Example:
    dataset, summary = tagged.dataset, tagged.summary
    # Not a rule's own topics, which would prove it right.
    topics = tuple(claim.id for claim in summary.topics if claim.origin != "rule")
    targets = {"groups": dataset.groups, "tags": dataset.keywords, "topics": topics}[target]
    return Example(summary.column_tags, (dataset.title, dataset.description, *summary.column_names), targets)
