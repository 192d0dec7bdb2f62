"""`compose` and `export`."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fst_analogy.cli.compiling import Output, check_output
from fst_analogy.cli.options import ArchivePath
from fst_analogy.cli.output import complain, report_written, show_progress
from fst_analogy.errors import LeftOutWarning
from fst_analogy.morphology import Morphology

app = typer.Typer()
compose = typer.Typer(help="Make an archive with another toolkit's analyser.", no_args_is_help=True)
app.add_typer(compose, name="compose")

Theirs = Annotated[
    Path, typer.Argument(metavar="ANALYSER", help="AT&T text, OpenFst, HFST, foma or lttoolbox.")
]
TagMapPath = Annotated[Path | None, typer.Option(help="Lines of its tags, a tab, and ours.")]
Entry = Annotated[str | None, typer.Option(help="Which FST of a FAR is the analyser.")]
Invert = Annotated[
    bool | None,
    typer.Option(help="It is a generator. [default: if its tags are on the input side]"),
]


class Target(StrEnum):
    FST = "fst"
    ATT = "att"
    HFST = "hfst"
    FOMA = "foma"
    LTTOOLBOX = "lttoolbox"


@contextmanager
def _writing(output: Path, *inputs: Path | None) -> Iterator[None]:
    """Checks the path first, and afterwards says what was left out."""
    check_output(output, inputs)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", LeftOutWarning)
        yield
    for warning in caught:
        complain(str(warning.message))
    report_written(output)


@compose.command()
def backoff(
    analyser: Theirs,
    archive: ArchivePath,
    output: Output,
    tag_map: TagMapPath = None,
    entry: Entry = None,
    invert: Invert = None,
) -> None:
    """Your analyser answers what it knows; the archive guesses the rest, in your tags."""
    from fst_analogy.interop import back_off, import_analyser

    with _writing(output, analyser, archive, tag_map):
        morphology = Morphology.load(archive)
        back_off(import_analyser(analyser, entry, invert), morphology, tag_map).save(output)


@compose.command()
def reinflect(
    analyser: Theirs,
    archive: ArchivePath,
    output: Output,
    tag_map: TagMapPath = None,
    change: Annotated[
        list[str] | None,
        typer.Option(help="Tags to change to, such as '1;PL'. [default: each column]"),
    ] = None,
    entry: Entry = None,
    invert: Invert = None,
) -> None:
    """Your analyser, a change of tags, then the archive's inflector."""
    from fst_analogy.interop import import_analyser, reinflector

    with _writing(output, analyser, archive, tag_map):
        morphology = Morphology.load(archive)
        theirs = import_analyser(analyser, entry, invert)
        reinflector(theirs, morphology, tag_map, change or ()).save(output)


@compose.command()
def learn(
    analyser: Theirs,
    output: Output,
    tag_map: TagMapPath = None,
    entry: Entry = None,
    invert: Invert = None,
) -> None:
    """Compile your analyser's lexicon, and the guesser that it never had."""
    from fst_analogy.interop import import_analyser, learn_from

    with _writing(output, analyser, tag_map), show_progress() as progress:
        learn_from(import_analyser(analyser, entry, invert), tag_map, progress).save(output)


@app.command("export")
def export_(
    archive: ArchivePath,
    to: Annotated[Target, typer.Option(help="The toolkit to write for.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    key: Annotated[
        str, typer.Option("--fst", help="INFLECT, ANALYZE, LEXICON or GUESSER.")
    ] = "INFLECT",
    alphabet: Annotated[str, typer.Option(help="More characters that guesses may have.")] = "",
) -> None:
    """Write one transducer for another toolkit."""
    from fst_analogy.interop import export

    with _writing(output, archive):
        export(Morphology.load(archive), to.value, output, key.upper(), alphabet)
