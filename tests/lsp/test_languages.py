"""A value that is typed over is marked where it stands, in the languages with trees of our own."""

import pytest
from tests.code.samples import FOLDER


@pytest.mark.parametrize(
    ("path", "name", "claim", "old", "new"),
    [
        ("cart.sql", "carts", "A cart's `size` defaults to 4", "DEFAULT 4", "DEFAULT 57"),
        ("cart.tf", "local.limits", "A cart holds 1000 items", "1000", "57"),
        ("cart.dockerfile", "final", "It runs 4 workers", '"4"', '"57"'),
        ("cart.ex", "Shop.Cart.total", "It refuses more than 1000 items", "1_000", "57"),
        ("cart.dart", "Cart.isFull", "A cart is full above 1000 items", "1000", "57"),
    ],
)
def test_a_warning_sits_on_the_new_value(repo, start_editor, path, name, claim, old, new):
    repo.write(path, (FOLDER / path).read_bytes())
    repo.remember(claim, f"symbol:{path}::{name}")
    editor = start_editor()
    editor.open(path)
    editor.replace(path, old, new)
    (warning,) = editor.expect(path, "pin-lost")
    start, end = warning["range"]["start"], warning["range"]["end"]
    line = repo.read(path).replace(old, new).splitlines()[start["line"]]
    assert line[start["character"] : end["character"]].strip('"') == "57"
    editor.replace(path, new, old)
    editor.expect(path)
