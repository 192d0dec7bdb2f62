"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Task(StrEnum):
    INFLECT = "inflect"
    ANALYZE = "analyze"


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    NLG = "nlg"


ArchivePath = Annotated[Path, typer.Argument(metavar="LANG.far", help="A compiled archive.")]
Columns = Annotated[
    str | None,
    typer.Option(help="The order of the columns, such as lemma,tags,form. [default: detected]"),
]
Details = Annotated[
    bool, typer.Option("--details", "-d", help="Add each answer's source and cost.")
]
Encoding = Annotated[str, typer.Option(help="The encoding of input without a byte-order mark.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print.")]
MaxSteps = Annotated[
    int, typer.Option(min=1, max=2**62, help="Give up an equation after this much search.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Workers. [default: all cores]")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TaskOption = Annotated[Task, typer.Option(help="What to score.")]
