"""Rules on imports that import-linter's layers do not cover."""

from graphlib import TopologicalSorter

import grimp

from nmftopics.recovery.methods import ESTIMATORS

GRAPH = grimp.build_graph("nmftopics", cache_dir=None)


def test_no_files_import_each_other():
    imports = {module: GRAPH.find_modules_directly_imported_by(module) for module in GRAPH.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_estimators_file_is_another_ones_library():
    graph = grimp.build_graph("nmftopics", exclude_type_checking_imports=True, cache_dir=None)
    for cls in ESTIMATORS.values():
        importers = graph.find_modules_that_directly_import(cls.__module__)
        below = ("nmftopics.recovery", "nmftopics.distributed")
        assert {name for name in importers if name.startswith(below)} == {
            "nmftopics.recovery.methods"
        }
