"""Compiles a user's file for adapter.py, and prints what a rank needs to run this interpreter.

Arguments: the folder to write to, the file, the folder of links, the statement, and 1 if the
statement's value is a return code.
"""

import ast
import importlib.util
import marshal
import os
import sys
import sysconfig
import traceback


def names_in(node, context):
    return {part.id for part in ast.walk(node)
            if isinstance(part, ast.Name) and isinstance(part.ctx, context)}


def defined_by(node):
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
        return names_in(node, ast.Store)
    if isinstance(node, (ast.Import, ast.ImportFrom, ast.Try)):
        return {(part.asname or part.name).split(".")[0] for part in ast.walk(node)
                if isinstance(part, ast.alias)}
    return set()


def used_by(node):
    """A function's own variables do not count."""
    own = set()
    if isinstance(node, ast.FunctionDef):
        own = names_in(node, ast.Store) | {part.arg for part in ast.walk(node)
                                           if isinstance(part, ast.arg)}
        own -= {name for part in ast.walk(node) if isinstance(part, ast.Global)
                for name in part.names}
        own -= names_in(node.args, ast.Load)
    return names_in(node, ast.Load) - own


def keep_needed(tree, wanted):
    """Many scripts try their function out at the top level. That part is their main."""
    kept, wanted = [], wanted | {"*", "annotations"}
    while more := [node for node in tree.body if node not in kept and defined_by(node) & wanted]:
        kept += more
        wanted = wanted.union(*map(used_by, more))
    tree.body = [node for node in tree.body if node in kept]


def check_imports(tree, path):
    for node in tree.body:
        modules = ([alias.name for alias in node.names] if isinstance(node, ast.Import) else
                   [node.module] if isinstance(node, ast.ImportFrom) and node.module else [])
        for module in modules:
            if not importlib.util.find_spec(module.split(".")[0]):
                raise ImportError(f"{path}:{node.lineno}: No module named '{module}'")


def or_exit(work, mark=""):
    try:
        return work()
    except (SyntaxError, ImportError, ValueError) as error:
        print(mark + "".join(traceback.format_exception_only(type(error), error)), end="")
        sys.exit(1)


def describe_interpreter():
    import mpi4py
    mpi4py.rc.initialize = False
    from mpi4py import MPI
    library = os.path.join(*map(sysconfig.get_config_var, ("LIBDIR", "INSTSONAME")))
    if not importlib.util.find_spec("numpy"):
        raise ImportError("No module named 'numpy'")
    if not os.path.exists(library) or ".so" not in library:
        raise ImportError(f"No shared library {library}")
    return [library, sys.base_prefix, os.pathsep.join(sys.path), str(MPI._sizeof(MPI.Comm))]


def main(folder, path, links, statement, has_code):
    facts = or_exit(describe_interpreter, "unfit: ")
    links = (links, os.path.dirname(os.path.abspath(path)))
    sys.path += links
    with open(path, "rb") as file:
        tree = or_exit(lambda: ast.parse(file.read(), path))
    or_exit(lambda: compile(tree, path, "exec"))
    mode = "eval" if has_code == "1" else "exec"
    call = or_exit(lambda: ast.parse(statement, "mpiviz-statement", mode))
    keep_needed(tree, names_in(call, ast.Load))
    or_exit(lambda: check_imports(tree, path))
    with open(os.path.join(folder, "mpiviz-code"), "wb") as file:
        marshal.dump((compile(tree, os.path.abspath(path), "exec"), links,
                      compile(call, "mpiviz-statement", mode)), file)
    print("", *facts, sep="\n")


main(*sys.argv[1:])
