import pytest

FILES = {
    "invoice.py": (
        "from money import to_money\n\ndef total(lines):\n    return to_money(sum(lines))\n"
    ),
    "money.py": "from cents import to_cents\n\ndef to_money(x):\n    return to_cents(x) / 100\n",
    "cents.py": "import math\n\ndef to_cents(x):\n    return round(x * 100)\n\ndef other(): ...\n",
}


@pytest.fixture
def invoices(repo):
    """A project in which `total` uses a helper two files away."""
    assert repo.project
    for path, text in FILES.items():
        repo.write(path, text)
    return repo


@pytest.fixture
def rounding(invoices):
    """A committed memory on `total` that rests on that helper."""
    invoices.commit()
    memory = invoices.remember("Invoices go to the nearest cent", "symbol:invoice.py::total")
    invoices.commit()
    return memory
