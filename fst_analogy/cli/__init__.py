"""The `fst-analogy` command. Results go to standard output, and all else to standard error."""

import io
import os
import sys
import warnings

import click

from fst_analogy.cli import (
    analyze,
    compile,
    compose,
    discover,
    evaluate,
    fieldwork,
    grids,
    lookup,
    solve,
    stats,
    update,
)
from fst_analogy.cli.output import complain
from fst_analogy.errors import FstAnalogyError
from fst_analogy.extras import full_install
from fst_analogy.version import __version__

_MODULES = (
    compile,
    lookup,
    analyze,
    update,
    discover,
    fieldwork,
    evaluate,
    stats,
    compose,
    solve,
    grids,
)


_SECTIONS = {
    "Compile a language": "download compile evaluate info",
    "Improve it": "update discover elicit cells audit classes",
    "Look words up": "inflect analyze paradigm explain",
    "Work with other toolkits": "compose export",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """By what users come for. The research tools are only named."""
        rest = dict(self.commands)
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                rows = [(name, rest.pop(name).get_short_help_str(200)) for name in names.split()]
                formatter.write_dl(rows)
        with formatter.section("For research"):
            formatter.write_text(f"{', '.join(sorted(rest))}. Each has its own --help.")


@click.group(
    cls=_Commands,
    commands=[command for module in _MODULES for command in module.app.commands.values()],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, message="fst-analogy %(version)s")
def app() -> None:
    """Compile inflection tables into finite-state inflectors and analysers, by analogy."""


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", write_through=False)
    warnings.showwarning = lambda message, *_, **__: complain(str(message))
    try:
        try:
            with full_install():
                app(prog_name="fst-analogy", windows_expand_args=False)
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
