"""A window on one package of a larger repository."""

import re

import pytest
from tests.editors.browser import expect
from tests.support.repo import Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "monorepo" / "project")


def test_files_are_named_as_the_workspace_sees_them(start_vscode, shop):
    shop.write("../lib/fees.py", "def fee(amount):\n    return amount\n")
    shop.write("api/pay.py", "from lib.fees import fee\ndef pay(x):\n    return fee(x)\n")
    Repo(shop.root.parent).commit()
    inner = Repo(shop.root / "api")
    inner.remember("Paying costs extra", "symbol:pay.py::pay")
    shop.remember("The shop is quiet", r"absent:shop/*.py::print\(", kind="rule")
    shop.edit("../lib/fees.py", "return amount", "return abs(amount)")
    shop.write("shop/loud.py", "print(1)\n")
    code = start_vscode()
    code.status.click()
    expect(code.rows.filter(has_text="print(1)")).to_have_text("loud.py has `print(1)`")
    expect(code.rows.filter(has_text=re.compile("^fees"))).to_have_text("fees.py../lib")
    code.run("killick: Search Memories…")
    expect(code.choices.filter(has_text="Paying")).to_contain_text("api/pay.py")
