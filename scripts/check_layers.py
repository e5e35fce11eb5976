"""Fails if a module of the mining or the root crate uses one that docs/architecture.md lists below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# For each crate, its modules. Each may use only those before it.
LAYERS = {
    "mining/src": [
        "error",
        "extension",
        "text",
        "lore",
        "concept",
        "dataset",
        "rules",
        "strategy",
        "landmarks",
        "induce",
    ],
    "src": ["error", "games", "analysis", "render", "commands", "server", "cli"],
}
# The names that a crate exports from its root, with the modules that define them.
EXPORTED = {"Context": "concept", "Feature": "concept", "Document": "lore", "Formula": "lore", "Scope": "lore"}


def first_names(code: str) -> Iterator[str]:
    """The first name of each path from `crate`, as in `crate::a::b` and `crate::{a::{b, c}, d}`."""
    for match in re.finditer(r"\bcrate::(\w+|\{)", code):
        if match[1] != "{":
            yield match[1]
            continue
        depth = 0
        previous = ""
        for token in re.findall(r"\w+|[{},]", code[match.start(1) : code.index(";", match.end())]):
            depth += (token == "{") - (token == "}")
            if depth == 1 and previous in "{," and token not in "{},":
                yield token
            previous = token


def faults(folder: str, layers: list[str]) -> Iterator[str]:
    for path in sorted((ROOT / folder).rglob("*.rs")):
        module = path.relative_to(ROOT / folder).parts[0].removesuffix(".rs")
        if module not in layers:
            continue
        code = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
        used = {EXPORTED.get(name, name) for name in first_names(code)}
        for later in sorted(used.intersection(layers[layers.index(module) + 1 :])):
            yield f"{path.relative_to(ROOT)} uses {later}, which comes after {module}"


if __name__ == "__main__":
    found = [fault for folder, layers in LAYERS.items() for fault in faults(folder, layers)]
    sys.exit("\n".join(found) or None)
