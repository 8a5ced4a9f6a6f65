"""Seals and pins live in users' repositories, so what the fixtures give must not drift.

If this fails, a grammar or a table now reads code differently, and stored seals would stop
matching. Undo that, or give seals a new scheme and record again:

    python -m tests.code.test_recorded
"""

from pathlib import Path

import pytest
from tests.code.samples import FIXTURES, facts, fixture, lines

FOLDER = Path(__file__).parent / "recorded"


def record(name):
    source, entries = fixture(name), []
    entries += (f"import {' '.join(each)}".strip() for each in source.imports)
    for symbol in source.symbols.values():
        spans = " ".join(f"{first}-{last}" for first, last in lines(symbol))
        entries.append(f"{symbol.shape} {symbol.kind} {symbol.name} {spans}")
        references = " ".join(dict.fromkeys(each.value for each in symbol.references))
        entries += (f"    {each}" for each in ("; ".join(facts(symbol)), references) if each)
    return "\n".join(entries) + "\n"


@pytest.mark.parametrize("name", FIXTURES)
def test_shapes_and_facts_are_as_recorded(name):
    assert record(name) == (FOLDER / f"{name}.txt").read_text(encoding="utf-8"), __doc__


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for fixture_name in FIXTURES:
        (FOLDER / f"{fixture_name}.txt").write_text(record(fixture_name), encoding="utf-8")
