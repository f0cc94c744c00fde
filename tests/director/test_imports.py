from graphlib import TopologicalSorter

import grimp


def test_no_files_of_the_front_import_each_other_in_a_circle():
    """Imports inside functions and those made only for type checking count too."""
    graph = grimp.build_graph("director", cache_dir=None)
    # The app imports the desk by name, behind its first paint.
    graph.add_import(importer="director.app", imported="director.screens.desk")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("director.desk.presenter") < order.index("director.screens.desk")
