"""The layers in pyproject.toml order the folders. This covers the modules inside them too."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("adapters", "bot", "corpus", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # its CycleError names the modules
    assert order.index("corpus.text") < order.index("bot.dispatcher")
