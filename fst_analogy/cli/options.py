"""Defines the arguments and options that several commands share."""

from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any, BinaryIO

import click

from fst_analogy.errors import InputError
from fst_analogy.limits import MAX_STEPS
from fst_analogy.neural.settings import Settings
from fst_analogy.records import AUGMENTATIONS, TEACHERS
from fst_analogy.tags.sets import UNKNOWN_TAGS

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

PATH = click.Path(path_type=Path, readable=False)
"""Click does not check these paths, as each reader and writer gives its own one-line error."""
POSITIVE = click.IntRange(min=1)
SHARE = click.FloatRange(0, 1)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


def choice(*names: str, among: Iterable[str], help: str) -> Decorator:
    """An option whose default is the first of its values."""
    values = list(among)
    return click.option(*names, type=click.Choice(values), default=values[0], help=help)


def stream(*more: str) -> Decorator:
    formats = ["triples", "jsonl", *more, "hfst", "apertium"]
    return together(
        choice("--format", "stream", among=formats, help="The output's format. Some are read too."),
        click.option("--null-flush", "-z", is_flag=True, help="End Apertium's stream with a NUL."),
    )


unknown_tags = choice(
    "--unknown-tags", among=UNKNOWN_TAGS, help="Refuse a query, or answer from its known tags."
)
min_probability = click.option(
    "--min-probability", type=SHARE, default=0.0, help="Leave out what is less likely than this."
)
quiet = click.option("--quiet", "-q", is_flag=True, help="No progress or summary.")
force = click.option("--force", is_flag=True, help="Replace the file, whatever it holds.")


def output(help: str = "The archive to write.", required: bool = True) -> Decorator:
    """Adds `--output` and `--force`.

    The path stays a string. A `Path` would drop the slash of `out/`, which shows that the user has
    named a folder.
    """
    named = click.option("--output", "-o", metavar="PATH", required=required, help=help)
    return together(named, force)


def _unless_an_archive(file: BinaryIO) -> str | None:
    from fst_analogy.archive.archive import unless_an_archive

    return unless_an_archive(file)


def check_output(
    output: str,
    force: bool,
    inputs: Iterable[str | Path | None] = (),
    objection: Callable[[BinaryIO], str | None] | None = _unless_an_archive,
) -> None:
    """Refuses, before any long work, a path that cannot or must not be written."""
    from fst_analogy.formats.files.saving import check_target

    check_target(output)
    for path in filter(None, inputs):
        if Path(output).exists() and Path(path).exists() and Path(output).samefile(path):
            raise InputError(f"{output} is one of the inputs; choose another name to write to")
    check_target(output, None if force else objection)


def _user_cache(context: click.Context, option: Any, given: Path | None) -> Path:
    from platformdirs import user_cache_path

    return given or user_cache_path("fst-analogy") / "benchmark"


def _families(context: click.Context, option: Any, path: Path | None) -> dict[str, str] | None:
    from fst_analogy.formats.tables.lists import read_families

    return read_families(path) if path else None


archive = click.argument("archive", metavar="LANG.far", type=PATH, help="A compiled archive.")
columns = click.option(
    "--columns", show_default="detected", help="The columns in order, such as skip,lemma,tags,form."
)
reading = together(
    click.option(
        "--columns",
        multiple=True,
        show_default="detected",
        help="The columns in order, such as skip,lemma,tags,form or lemma,trait,SG,PL. "
        "Start with TITLE: for one worksheet.",
    ),
    click.option(
        "--sheet",
        "sheets",
        multiple=True,
        metavar="TITLE",
        show_default="the visible ones with forms",
        help="A worksheet to read.",
    ),
)
details = click.option("--details", "-d", is_flag=True, help="Add each answer's source and cost.")
encoding = click.option(
    "--encoding", default="utf-8", help="The encoding of input without a byte-order mark."
)
max_steps = click.option(
    "--max-steps",
    type=click.IntRange(1, 2**62),
    default=MAX_STEPS,
    help="Give up an equation after this much search.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
additions = together(
    click.option(
        "--lemmas", type=PATH, help="More lemmas to fill, one a line; or lines of `discover`."
    ),
    click.option("--tags", type=PATH, help="More tag sets to fill, one a line."),
    click.option(
        "--predictions",
        multiple=True,
        help="Another system's triples and probabilities, to fill their cells.",
    ),
    click.option(
        "--frequencies", metavar="WORDS", help="Words, words with counts, or running text."
    ),
    click.option(
        "--teacher",
        type=click.Choice(TEACHERS),
        show_default="none; in an update, as before",
        help="neural: a network judges the filled cells too. Takes minutes, and needs PyTorch.",
    ),
    click.option(
        "--running-text/--no-running-text",
        default=None,
        show_default="only for a treebank",
        help="Whether the rows are the words of a text, with its names and function words.",
    ),
)

folder = click.argument("folder", type=PATH, help="LANGUAGE-train-SIZE, -dev and -test files.")
task = choice("--task", among=["inflect", "analyze"], help="What to score.")
split = choice("--split", among=["test", "dev"], help="The files to score against.")
sizes = click.option(
    "--size",
    "sizes",
    type=click.Choice(["low", "medium", "high"]),
    multiple=True,
    help="Only these sizes.",
)
languages = click.option("--language", "languages", multiple=True, help="Only these languages.")
jobs = click.option(
    "--jobs",
    "-j",
    type=POSITIVE,
    callback=lambda context, option, given: given or -1,
    show_default="all cores",
    help="Workers.",
)
seed = click.option("--seed", default=0, help="The same seed gives the same result.")
seq2seq = together(
    click.option(
        "--augment",
        type=click.Choice(AUGMENTATIONS),
        is_flag=False,
        flag_value=AUGMENTATIONS[0],
        help="seq2seq: add training rows; by rules, if neither is named.",
    ),
    click.option("--grid-id", is_flag=True, help="seq2seq: name each cell's grid in the input."),
    click.option("--multilingual", is_flag=True, help="seq2seq: one model for all the languages."),
    click.option(
        "--families",
        type=PATH,
        callback=_families,
        help="seq2seq: one model for each family, from lines of language and family.",
    ),
    click.option(
        "--separate", is_flag=True, help="seq2seq: one model for lemmas, and one for tags."
    ),
    click.option(
        "--patience",
        type=POSITIVE,
        default=Settings().patience,
        help="seq2seq: stop after this many epochs with no gain on dev.",
    ),
    click.option("--rate", default=Settings().rate, help="seq2seq: Adam's learning rate."),
    seed,
)
cache = click.option(
    "--cache",
    type=PATH,
    callback=_user_cache,
    show_default="the user's cache",
    help="Where finished runs are kept.",
)
