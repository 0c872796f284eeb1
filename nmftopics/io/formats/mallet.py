"""MALLET's input: a document a line, after its name and its label."""

from pathlib import Path

from ..files import damaged, read_lines
from ..types import Options, Texts


def read_mallet(path: Path, options: Options) -> Texts:
    """Read lines of `name label text`. A name and a label alone are an empty document."""
    names, labels, texts = [], [], []
    for number, line in enumerate(read_lines(path, options.encoding), 1):
        if fields := line.split(None, 2):
            if len(fields) < 2:
                raise damaged(path, number, line, "expected a name, a label and the text")
            names.append(fields[0])
            labels.append(fields[1])
            texts.append("".join(fields[2:]))
    return Texts(texts, names, labels)
