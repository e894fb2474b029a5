import graphlib

import grimp


def test_no_files_import_each_other_by_any_road():
    graph = grimp.build_graph("postfx", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)
