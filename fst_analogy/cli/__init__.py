"""The `fst-analogy` command. Results go to standard output, and all else to standard error."""

import gc
import io
import os
import sys
import warnings
from importlib import import_module

import click

from fst_analogy.cli.output import complain
from fst_analogy.errors import FstAnalogyError
from fst_analogy.extras import full_install
from fst_analogy.version import __version__

_COMMANDS = {
    "compile": "compile info",
    "lookup": "inflect paradigm expand explain",
    "analyze": "analyze",
    "update": "download update audit",
    "discover": "discover",
    "fieldwork": "cells elicit classes",
    "evaluate": "evaluate score benchmark fit",
    "stats": "stats",
    "compose": "compose export",
    "solve": "solve derive draw",
    "grids": "clusters grids fill",
}
"""This lists the commands that each module defines. A module is imported only when one of its
commands is needed, so that the program starts quickly."""
_MODULE_OF = {name: module for module, names in _COMMANDS.items() for name in names.split()}

_SECTIONS = {
    "Compile a language": "download compile evaluate info",
    "Improve it": "update discover elicit cells audit classes",
    "Look words up": "inflect analyze paradigm expand explain",
    "Work with other toolkits": "compose export",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        # Click suggests the nearest command for an unknown name, and so needs them all.
        for module in [_MODULE_OF[name]] if name in _MODULE_OF else _COMMANDS:
            self.commands |= import_module(f"{__name__}.{module}").app.commands
        return self.commands.get(name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Groups the commands by task in `--help`. Research tools get only their names listed."""
        self.get_command(ctx, "")
        rest = dict(self.commands)
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                rows = [(name, rest.pop(name).get_short_help_str(200)) for name in names.split()]
                formatter.write_dl(rows)
        with formatter.section("For research"):
            formatter.write_text(f"{', '.join(sorted(rest))}. Each has its own --help.")


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, message="fst-analogy %(version)s")
def app() -> None:
    """Compile inflection tables into finite-state inflectors and analysers, by analogy."""


def main() -> None:
    # A command makes many records and few cycles, so frequent collections only waste its time.
    gc.set_threshold(200_000)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", write_through=False)
    warnings.showwarning = lambda message, *_, **__: complain(str(message))
    try:
        try:
            with full_install():
                app(prog_name="fst-analogy", windows_expand_args=False)
        finally:
            gc.freeze()  # This spares Python a last collection as it exits.
            sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has closed the pipe, which is no error. Output now goes to the
        # null device, so that Python's flush at exit does not fail on the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (FstAnalogyError, OSError) as error:
        complain(f"error: {error}")
        sys.exit(1)
    except MemoryError:
        complain("error: out of memory")
        sys.exit(1)
