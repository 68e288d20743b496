import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "engine": {"bot", "cogs", "console", "data", "discord", "aiosqlite", "sqlite3", "time", "secrets"},
    "data": {"bot", "cogs", "console", "discord"},
    "console": {"bot", "cogs", "discord"},
    "cogs": {"bot", "console"},
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    imported = set()
    for path in (ROOT / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
            elif isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
    assert "engine" in imported
    assert not imported & FORBIDDEN[layer]
