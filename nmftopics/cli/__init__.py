"""The command line. Each command has a file, and imports heavy libraries only when it runs."""

import sys
from typing import Annotated

import typer

from .. import __version__
from .demo import demo
from .run import run

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo)
app.command()(run)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nmftopics {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Generate corpora with known topics, recover them, and measure the error."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input gets one line and exit status 1; a bug keeps its traceback."""
    try:
        app(arguments, prog_name="nmftopics")
    except (ValueError, OSError) as error:
        print("nmftopics: error:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(1)
