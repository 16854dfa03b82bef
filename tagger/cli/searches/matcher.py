"""`autotag evolve matcher`."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import click
import msgspec

from tagger.cli.options import EXISTING_FILE
from tagger.cli.printing import printable
from tagger.cli.searches import running
from tagger.errors import AutotagError
from tagger.evolve.engine import Settings
from tagger.evolve.history import write_history
from tagger.evolve.matchers import search
from tagger.evolve.matchers.asking import Enough, Interview, generations_needed
from tagger.evolve.matchers.files import read_matches, read_record_files
from tagger.formats import replacing
from tagger.links.matching.linkage import Candidates
from tagger.links.matching.matcher import matcher_text

_QUESTIONS_AT_THE_TERMINAL = 40
_WIDEST_VALUE = 300


@click.command()
@click.argument("left", type=EXISTING_FILE)
@click.argument("right", type=EXISTING_FILE, required=False)
@click.option("--truth", type=EXISTING_FILE, help="Every pair that matches, in the columns left and right.")
@click.option("--questions", type=click.IntRange(1), help="Ask about this many pairs, and see only those answers.")
@click.option("--out", type=running.NEW_FILE, required=True, help="The settings file to write.")
@running.history_option
@running.engine_options
def matcher(
    left: Path,
    right: Path | None,
    truth: Path | None,
    questions: int | None,
    out: Path,
    history: Path | None,
    seed: int,
    output_format: str,
    **engine: Any,
) -> None:
    """Evolve a matcher for the records of LEFT and RIGHT, or of LEFT alone.

    A file's first column is its id, and other columns pair by name. Without --truth, you are asked about some pairs.
    """
    running.make_room(out, left, right, truth)
    rng, settings = Random(seed), running.chosen_settings(Settings(), engine)
    ours, theirs = read_record_files(left, right)
    matches, strays = read_matches(truth, ours, theirs) if truth else (None, 0)
    if strays:
        click.echo(f"Left out {strays:,} pairs of {truth} whose ids are not in the files.", err=True)
    problem = search.pose(ours, theirs, rng)
    known = problem.truth(matches) if matches else None
    if known is None:
        interview = Interview(problem.candidates, partial(_ask, problem.candidates))
        count = questions or _QUESTIONS_AT_THE_TERMINAL
        found = search.learn_from_answers(problem, interview, count, None, settings, rng)
        if not interview.known.any():
            raise AutotagError("No question was answered. Answer some, or give the matches with --truth.")
    elif questions:
        interview = Interview(problem.candidates, lambda pair: bool(known.same[pair]))
        with running.watched(settings, generations_needed(questions)) as settings:
            found = search.learn_from_answers(problem, interview, questions, known, settings, rng)
    else:
        with running.watched(settings) as settings:
            found = search.learn_from_truth(problem, known, settings, rng)
    with replacing(out) as file:
        file.write(matcher_text(found.matcher))
    if history:
        write_history(found.stages, history, lambda genome: genome)
    _report(found, output_format)


def _ask(candidates: Candidates, pair: int) -> bool | None:
    rows = candidates.comparisons
    ours, theirs = rows.records.raw[rows.left[pair]], rows.records.raw[rows.right[pair]]
    lines = ["", f"{candidates.ids[candidates.left[pair]]}  and  {candidates.ids[candidates.right[pair]]}"]
    for field in ours:
        if field in theirs:
            lines += [f"  {field}", *(f"    {side[field][:_WIDEST_VALUE] or '(empty)'}" for side in (ours, theirs))]
    click.echo("\n".join(map(printable, lines)), err=True)
    choices = click.Choice(["y", "n", "s", "q", "yes", "no", "skip", "quit"], case_sensitive=False)
    try:
        answer = click.prompt("The same? [y]es, [n]o, [s]kip, [q]uit", type=choices, show_choices=False, err=True)[0]
    except click.Abort:
        raise Enough from None
    if answer == "q":
        raise Enough
    return {"y": True, "n": False}.get(answer)


def _report(found: search.Found, output_format: str) -> None:
    score = found.held_out if found.held_out and found.held_out.matches else None
    if output_format == "json":
        click.echo(json.dumps({"matcher": msgspec.to_builtins(found.matcher), "held_out": score and asdict(score)}))
        return
    click.echo("\n".join(map(printable, matcher_text(found.matcher).split("\n"))))
    click.echo(running.effort(found.stages))
    if score:
        figures = f"F1 {score.f1:.3f}, precision {score.precision:.3f}, recall {score.recall:.3f}"
        click.echo(f"On {score.matches:,} matches held out: {figures}.")
