"""Online play keeps to its own folders."""

import ast
import graphlib
from pathlib import Path

import grimp

import boardctl

PACKAGE = Path(boardctl.__file__).parent
CORE = [
    path for layer in ("rules", "reading", "game", "feedback") for path in (PACKAGE / layer).rglob("*.py")
]
ONLINE = [path for path in CORE if path.parent.name == "online"]


def names_the_service(path):
    """In a name or in a string that is used. Prose may credit it as a source of games."""
    tree = ast.parse(path.read_text())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return "lichess" in ast.dump(tree).lower()


def test_the_core_names_the_service_only_in_its_online_folders():
    naming = set(filter(names_the_service, CORE))
    assert naming and naming <= set(ONLINE)


def test_online_play_uses_no_private_member_of_another_object():
    used = [
        f"{path.name}: {ast.unparse(node)}"
        for path in ONLINE
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[1]
        if ast.unparse(node.value) != "self"
    ]
    assert ONLINE and not used


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("boardctl", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)
