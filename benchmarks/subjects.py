"""Times subjects, thesauri and keywords, beside Annif: `python -m benchmarks.subjects CORPUS`."""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import click

from benchmarks.corpus_portal import serve_corpus
from benchmarks.files import Row, run, side_by_side
from scripts.stack.daemons import free_port

AUTOTAG = str(Path(sys.executable).with_name("autotag"))
SUBJECTS = [AUTOTAG, "subjects", "--format", "json"]
PORTAL, DATASETS, CONCEPTS, LANGUAGES = "new-york-city", 50_000, 40_000, ("en", "de", "fr", "es", "it", "cs")
# Annif's analysers download NLTK's sentence data, so regular expressions stand in for its two tokenisers.
ANNIF = r"""
import re, sys, nltk.data, nltk.tokenize
nltk.data.find = lambda *names: None
nltk.tokenize.sent_tokenize = lambda text, *rest: re.split(r"(?<=[.!?])\s+", text)
nltk.tokenize.word_tokenize = lambda text, *rest: re.findall(r"\w+", text)
from annif.cli import cli
for command in sys.argv[1:]:
    cli(command.split(), standalone_mode=False)
"""
PROJECT = "[{0}]\nname={0}\nlanguage=en\nbackend={0}\nanalyzer=simplemma(en)\nvocab=portal\nlimit=100\n"
# The harvest, with nothing inferred of what datasets are about. Later stages then have less to do as well.
WITHOUT_SUBJECTS = """
from tagger.cli.main import main
from tagger.tagging.inference import Indexer
Indexer.claims = lambda self, datasets: [()] * len(datasets)
main()
"""


def write_lines(path: Path, lines: Sequence[dict]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def beside_annif(datasets: Sequence[dict], folder: Path, python: Path) -> Iterator[Row]:
    """Its best ensemble, in one process as ours is: learn from three quarters, and suggest for the rest."""
    cut = len(datasets) * 3 // 4
    numbers = {key: n for n, key in enumerate({k.casefold(): 0 for each in datasets[:cut] for k in each["keywords"]})}
    with (folder / "portal.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("uri", "label_en"), *((f"urn:k:{n}", key) for key, n in numbers.items())])
    (folder / "asked").mkdir()
    with (folder / "known.tsv").open("w", encoding="utf-8") as file:
        for place, each in enumerate(datasets):
            text = " ".join(" ".join([each["title"], each["description"], *each["columns"]]).split())
            if place < cut:
                print(text, " ".join(f"<urn:k:{numbers[k.casefold()]}>" for k in each["keywords"]), sep="\t", file=file)
            else:
                (folder / "asked" / f"{place}.txt").write_text(text, encoding="utf-8")
    projects = "".join(map(PROJECT.format, ("omikuji", "mllm", "ensemble"))) + "sources=omikuji:2,mllm\n"
    (folder / "projects.cfg").write_text(projects.replace("=omikuji\nana", "=omikuji\ncluster_k=100\nmax_depth=3\nana"))
    steps = (
        "load-vocab -f portal portal.csv",
        "train omikuji known.tsv",
        "train mllm known.tsv",
        "index -f ensemble asked",
    )
    annif = ["env", "-C", folder, python, "-c", ANNIF, *steps]
    older, newer = write_lines(folder / "older", datasets[:cut]), write_lines(folder / "newer", datasets[cut:])
    ours, theirs = side_by_side(1, [*SUBJECTS, newer, "--learn", older], annif)
    yield Row(f"Keywords of {len(datasets)} datasets, against Annif", ours.cpu, theirs.cpu, "CPU s", 0.5)


def growth(name: str, small: Sequence[str | Path], large: Sequence[str | Path]) -> Iterator[Row]:
    quarter, whole = run(small), run(large)
    yield Row(f"{name}, against four times a quarter", whole.cpu, 4 * quarter.cpu, "CPU s", 1.15)
    yield Row(f"{name}, against 2 GB", whole.megabytes, 2048, "MB", 1)


def large_portal(datasets: Sequence[dict], asked: Path, folder: Path) -> Iterator[Row]:
    """Copies of a real portal, each with publishers, keywords and a title word of its own."""
    lines = []
    for number in range(DATASETS):
        copy, each = divmod(number, len(datasets))
        mark, dataset = "".join(chr(97 + int(digit)) for digit in f"{copy:04}"), datasets[each]
        keywords = [f"{keyword} {mark}" if len(keyword) % 3 == 0 else keyword for keyword in dataset["keywords"]]
        changed = {"title": f"{dataset['title']} {mark}", "publisher": f"{dataset['publisher']} {mark}"}
        lines.append({**dataset, **changed, "id": number, "keywords": keywords})
    paths = (write_lines(folder / f"{size}.jsonl", lines[:size]) for size in (DATASETS // 4, DATASETS))
    yield from growth(f"Learning {DATASETS:,} datasets", *([*SUBJECTS, asked, "--learn", path] for path in paths))


def large_thesaurus(datasets: Sequence[dict], asked: Path, folder: Path) -> Iterator[Row]:
    rng = Random(0)
    words = sorted({word for each in datasets for word in each["description"].lower().split() if word.isalpha()})
    concepts = [
        f"<urn:c:{number}> a skos:Concept; "
        + "; ".join(
            f'skos:{kind} "{" ".join(rng.sample(words, rng.choice((1, 2, 2, 2, 3, 3))))}"@{code}'
            for code in LANGUAGES
            for kind in ("prefLabel", "altLabel")
        )
        + " .\n"
        for number in range(CONCEPTS)
    ]
    commands = []
    for size in (CONCEPTS // 4, CONCEPTS):
        path = folder / f"{size}.ttl"
        path.write_text("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n" + "".join(concepts[:size]), "utf-8")
        commands.append([*SUBJECTS, asked, "--vocabulary", path])
    yield from growth(f"Loading {CONCEPTS:,} concepts", *commands)


def harvest(corpus: Path, folder: Path) -> Iterator[Row]:
    with serve_corpus(corpus, free_port(), 1) as address:
        arguments = ["harvest", address, "--out"]
        ours = run([AUTOTAG, *arguments, folder / "with"])
        without = run([sys.executable, "-c", WITHOUT_SUBJECTS, *arguments, folder / "without"])
    yield Row("A harvest, against one with no subjects or topics", ours.cpu, without.cpu, "CPU s", 1.15)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(["annif", "portal", "thesaurus", "harvest"]))
@click.option("--annif", type=click.Path(exists=True, path_type=Path), help="The Python of an environment with Annif.")
def main(corpus: Path, parts: tuple[str, ...], annif: Path | None) -> None:
    """Whole commands are timed, start-up included."""
    lines = (corpus / f"catalogues/{PORTAL}.jsonl").read_text(encoding="utf-8").split("\n")
    datasets = [each for each in map(json.loads, filter(None, lines)) if each["keywords"]]
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        asked = write_lines(folder / "asked.jsonl", datasets[:20])
        measures = {
            "annif": lambda: beside_annif(datasets, folder, (annif or _install_annif(folder)).absolute()),
            "portal": lambda: large_portal(datasets, asked, folder),
            "thesaurus": lambda: large_thesaurus(datasets, asked, folder),
            "harvest": lambda: harvest(corpus, folder),
        }
        for part in parts or measures:
            for row in measures[part]():
                click.echo(row)
                rows.append(row)
    sys.exit(any(row.ours > row.target * row.against for row in rows))


def _install_annif(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder / "annif"], check=True)
    subprocess.run([folder / "annif/bin/pip", "install", "--quiet", "annif[omikuji]"], check=True)
    return folder / "annif/bin/python"


if __name__ == "__main__":
    main()
