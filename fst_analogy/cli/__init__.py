"""The `fst-analogy` command. Results go to standard output, and all else to standard error."""

import io
import os
import sys

import typer

from fst_analogy import __version__
from fst_analogy.cli import analogies, compiling, gridding, growing, looking_up, measuring, toolkits
from fst_analogy.cli.output import complain
from fst_analogy.errors import FstAnalogyError

app = typer.Typer(
    help="Compile inflection tables into finite-state inflectors and analysers, by analogy.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in compiling, looking_up, growing, measuring, toolkits, analogies, gridding:
    app.add_typer(module.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"fst-analogy {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", write_through=False)
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Keep Python's own last flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (FstAnalogyError, OSError) as error:
        complain(f"error: {error}")
        sys.exit(1)
    except MemoryError:
        complain("error: out of memory")
        sys.exit(1)
