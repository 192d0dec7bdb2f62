"""Defines `compose` and `export`, which read other toolkits' analysers and write their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from fst_analogy.cli import options
from fst_analogy.cli.options import check_output
from fst_analogy.cli.output import reading_summary, report_written, show_progress
from fst_analogy.morphology import Morphology

app = click.Group()

_TRANSDUCERS = "lookup", "far", "fst", "att", "hfst", "foma", "lttoolbox"
_LEXICONS = "lexc", "dix", "json", "hunspell", "stemmer-override"

_theirs = options.together(
    click.argument(
        "analyser", type=options.PATH, help="AT&T text, OpenFst, HFST, foma or lttoolbox."
    ),
    options.output(),
    click.option("--tag-map", type=options.PATH, help="Lines of its tags, a tab, and ours."),
    click.option("--entry", help="Which FST of a FAR is the analyser."),
    click.option(
        "--invert/--no-invert",
        default=None,
        show_default="if its tags are on the input side",
        help="Whether the transducer is a generator, and must be inverted.",
    ),
)


@app.group()
def compose() -> None:
    """Make an archive with another toolkit's analyser."""


@contextmanager
def _writing(output: str, force: bool, *inputs: Path | None) -> Iterator[None]:
    """Checks the path first, and afterwards says what was read and written."""
    check_output(output, force, inputs)
    with reading_summary():
        yield
    report_written(output)


@compose.command()
@_theirs
@options.archive
def backoff(
    analyser: Path,
    archive: Path,
    output: str,
    force: bool,
    tag_map: Path | None,
    entry: str | None,
    invert: bool | None,
) -> None:
    """Give your analyser a guesser. The archive guesses what it lacks, in your tags."""
    from fst_analogy.interop import back_off, import_analyser

    with _writing(output, force, analyser, archive, tag_map):
        morphology = Morphology.load(archive)
        back_off(import_analyser(analyser, entry, invert), morphology, tag_map).save(output, force)


@compose.command()
@_theirs
@options.archive
@click.option(
    "--change", multiple=True, show_default="each column", help="Tags to change to, such as '1;PL'."
)
def reinflect(
    analyser: Path,
    archive: Path,
    output: str,
    force: bool,
    tag_map: Path | None,
    change: tuple[str, ...],
    entry: str | None,
    invert: bool | None,
) -> None:
    """Change a word's tags. Your analyser reads the word, and the archive inflects it."""
    from fst_analogy.interop import import_analyser, reinflector

    with _writing(output, force, analyser, archive, tag_map):
        morphology = Morphology.load(archive)
        theirs = import_analyser(analyser, entry, invert)
        reinflector(theirs, morphology, tag_map, change).save(output, force)


@compose.command()
@_theirs
def learn(
    analyser: Path,
    output: str,
    force: bool,
    tag_map: Path | None,
    entry: str | None,
    invert: bool | None,
) -> None:
    """Compile your analyser's lexicon. The archive also guesses the words that it lacks."""
    from fst_analogy.interop import import_analyser, learn_from

    with _writing(output, force, analyser, tag_map), show_progress() as progress:
        learn_from(import_analyser(analyser, entry, invert), tag_map, progress).save(output, force)


@app.command("export")
@options.archive
@click.option(
    "--to",
    type=click.Choice([*_TRANSDUCERS, *_LEXICONS]),
    required=True,
    help="lookup is an image that loads quickly, and far an archive of one direction.",
)
@options.output("The file to write. For hunspell, the NAME of NAME.aff and NAME.dic.")
@click.option(
    "--fst",
    "key",
    show_default="INFLECT; for lookup, both directions",
    help="INFLECT, ANALYZE, LEXICON or GUESSER.",
)
@click.option("--alphabet", default="", help="More characters that guesses may have.")
@click.option("--tag-map", type=options.PATH, help="For lexc and dix: their tags, a tab, and ours.")
@click.option("--tags-first", is_flag=True, help="Read <V><PST>go, which OpenFst does faster.")
@click.option(
    "--weights", type=float, nargs=2, metavar="LOW HIGH", help="Scale all weights into this range."
)
@options.min_probability
def export_(
    archive: Path,
    to: str,
    output: str,
    force: bool,
    key: str | None,
    alphabet: str,
    tags_first: bool,
    tag_map: Path | None,
    weights: tuple[float, float] | None,
    min_probability: float,
) -> None:
    """Write a transducer or a lexicon for another toolkit, or a lexicon for a search engine."""
    from fst_analogy.interop import export
    from fst_analogy.interop.search_engines import hunspell_paths

    paths = hunspell_paths(output) if to == "hunspell" else [output]
    for path in paths:
        check_output(path, force, [archive, tag_map], None)
    with reading_summary():
        export(
            Morphology.load(archive, min_probability=min_probability),
            to,
            output,
            key and key.upper(),
            alphabet,
            force,
            tags_first,
            tag_map,
            weights,
        )
    for path in paths:
        report_written(path)
