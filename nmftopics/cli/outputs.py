"""Keep a command from writing over a file that it reads."""

from collections.abc import Sequence
from pathlib import Path

from ..io.protect import check_outputs
from .options import Filtering, Reading, given


def check_files(
    outputs: Sequence[Path | None],
    corpora: Sequence[Path],
    *groups: Reading | Filtering,
    model: Path | None = None,
) -> None:
    """Refuse an output that cannot be written, or is the model or any file of these corpora."""
    from ..io.read import files_read

    if any(outputs):
        inputs = [file for path in corpora for file in files_read(path, **given(*groups))]
        check_outputs(outputs, [model, *inputs] if model else inputs)
