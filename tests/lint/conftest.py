import pytest

from killick.code.disk import Disk
from killick.code.view import View
from killick.lint import Checker

CART = """
    class Cart:
        def total(self, discount):
            return sum(self.prices) * (100 - min(discount, 30)) / 100

        def clear(self):
            self.prices = []


    def apply_coupon(cart, code):
        return cart.total(10 if code == "WELCOME" else 0)
"""


@pytest.fixture
def noted(repo):
    """Commits a small shop, without a store, together with an AGENTS.md."""

    def commit(notes):
        repo.write("shop/cart.py", CART)
        repo.write("shop/tax.py", "import os\n\nRATE = float(os.environ['SHOP_TAX_RATE'])\n")
        repo.write("AGENTS.md", notes)
        repo.commit()
        return repo

    return commit


@pytest.fixture
def findings(repo):
    def check(path="AGENTS.md", level="dead"):
        found = Checker(View(Disk(repo.root))).check(path)
        return [each for each in found if each.level == level]

    return check


@pytest.fixture
def messages(repo, findings):
    """Those of dead references, with the last commit spelled HEAD."""

    def check(path="AGENTS.md"):
        head = repo.git("rev-parse", "HEAD")[:7]
        return [each.message.replace(head, "HEAD") for each in findings(path)]

    return check
