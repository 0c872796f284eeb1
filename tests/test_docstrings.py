"""The examples in the docstrings of the public names run, and print what they show."""

import doctest
import inspect

import pytest

import nmftopics as nt


def public():
    for name in nt.__all__:
        item = getattr(nt, name)
        yield from (getattr(item, k) for k in item.__all__) if inspect.ismodule(item) else [item]


EXAMPLES = [
    test
    for item in filter(callable, public())
    for test in doctest.DocTestFinder().find(item, extraglobs={"nt": nt})
    if test.examples
]


@pytest.mark.parametrize("test", EXAMPLES, ids=lambda test: test.name)
def test_example(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    doctest.DebugRunner().run(test)


def test_every_estimator_has_an_example():
    estimators = {item.__name__ for item in public() if hasattr(item, "fit")}
    assert len(estimators) >= 12
    assert estimators <= {test.name for test in EXAMPLES}
