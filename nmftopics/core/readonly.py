"""Read-only data: a corpus's counts decide its lengths, and its words name a model's rows."""

import copy
from typing import Any, NoReturn, TypeVar

from scipy import sparse

T = TypeVar("T")
PARTS = ("data", "indices", "indptr")


class ReadOnlyList(list[T]):
    """A list that cannot be changed. `list(...)`, `sorted(...)` and slices give ordinary ones."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("this list is read-only, as it names rows or columns; copy it with list()")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[type, tuple[list[T]]]:
        return type(self), (list(self),)


def read_only(array: Any) -> Any:
    """Return a view of an array, dense or CSR or CSC, that cannot be written to."""
    if not sparse.issparse(array):
        view = array.view()
        view.flags.writeable = False
        return view
    view = copy.copy(array)
    for part in PARTS:
        setattr(view, part, read_only(getattr(array, part)))
    return view
