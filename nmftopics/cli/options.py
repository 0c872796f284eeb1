"""Options that commands share, defined once. Nothing heavy is imported here."""

import dataclasses
import functools
import inspect
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer


def _option(metavar: str, help: str) -> object:
    return typer.Option(metavar=metavar, help=help, show_default=False)


CorpusFile = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="Counts, texts, or a file from `generate`.")
]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `fit`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, for scripts.")]
Jobs = Annotated[int, typer.Option(help="Threads; -1 is every core. Results do not depend on it.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter; may be repeated."),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


@dataclasses.dataclass(frozen=True)
class Reading:
    """How to read a corpus: the arguments of `read_corpus`. None leaves the choice to it."""

    format: Annotated[str | None, _option("NAME", "The corpus's format, if not by its name.")] = (
        None
    )
    vocabulary: Annotated[
        str | None, _option("FILE", "Counts: one word a line, or 'none'. Default: found beside.")
    ] = None
    rows: Annotated[str | None, _option("SIDE", "Counts: rows are 'documents' or 'terms'.")] = None
    index_base: Annotated[int | None, _option("0|1", "SVMlight: the first word's id.")] = None
    feature_types: Annotated[
        str | None, _option("NAMES", "10x, AnnData: what to keep, with commas between, or 'all'.")
    ] = None
    layer: Annotated[str | None, _option("NAME", "AnnData: X, raw or a layer of counts.")] = None
    sheet: Annotated[str | None, _option("NAME", "Excel: the sheet, if there are several.")] = None
    text: Annotated[str | None, _option("COLUMN", "Tables: the texts, by name or from 1.")] = None
    id: Annotated[str | None, _option("COLUMN", "Document ids: a column, or else a file.")] = None
    label: Annotated[str | None, _option("COLUMN", "Classes: a column, or else a file.")] = None
    group_by: Annotated[
        str | None, _option("COLUMN", "Tables: join the rows that share this value.")
    ] = None
    separator: Annotated[str | None, _option("CHAR", "Tables: what is between cells.")] = None
    encoding: Annotated[str | None, _option("NAME", "The corpus's encoding, if not UTF-8.")] = None


@dataclasses.dataclass(frozen=True)
class Filtering:
    """Which words of a text count. A fitted model keeps these, so only `fit` asks for them."""

    stop_words: Annotated[
        str | None, _option("LIST", "A language, a file or 'none'. For texts, 'auto' by default.")
    ] = None
    min_df: Annotated[int | None, _option("N", "Drop words in fewer documents.")] = None
    max_df: Annotated[
        float | None, _option("SHARE", "Drop words in a larger share of documents.")
    ] = None


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one flag for each field of its parameters that are dataclasses.

    `def show(corpus: CorpusFile, *, reading: Reading)` takes `--format`, `--text` and the rest.
    """
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in own if dataclasses.is_dataclass(p.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [p for p in own if p.name not in groups]
    flat += [p.replace(kind=p.KEYWORD_ONLY) for group in fields.values() for p in group.values()]

    @functools.wraps(command)
    def gather(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in fields[name]})
        command(**values)

    vars(gather)["__signature__"] = inspect.Signature(flat)
    gather.__annotations__ = {p.name: p.annotation for p in flat}
    return gather


def given(*groups: Reading | Filtering) -> dict[str, Any]:
    """Return the options that the user set, as arguments of `read_corpus`."""
    options = {k: v for group in groups for k, v in vars(group).items() if v is not None}
    if options.get("vocabulary") == "none":
        options["vocabulary"] = False
    return options


def parse_settings(pairs: Iterable[str] | None) -> dict[str, object]:
    """Read `--set name=value`: a TOML value, `none`, or else the text as typed."""
    words = {"none": None, "true": True, "false": False}
    settings = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise ValueError(f"--set takes name=value; got {pair!r}")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            try:
                value = float(text)  # such as .5, which TOML lacks
            except ValueError:
                value = words.get(text.lower(), text)
        settings[name.replace("-", "_")] = value
    return settings
