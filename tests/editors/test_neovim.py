"""The same story in headless Neovim, set up by the very lines that the manual gives."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from tests.editors import needs
from tests.support.doubts import put_ten_on_one_change
from tests.support.repo import CART, CLAIM, TOTAL

STORY = Path(__file__).with_name("story.lua")


@pytest.fixture
def play(repo, tmp_path):
    nvim, config = needs.program("nvim"), tmp_path / "init.lua"
    config.write_text(needs.documented("lua"))
    environment = needs.scratch_environment(tmp_path, [needs.SCRIPTS, *os.get_exec_path()])
    environment |= {"STORY": str(STORY), "PATIENCE_SECONDS": str(needs.PATIENCE_SECONDS)}

    def play(scene, claim=""):
        start = "lua vim.schedule(function() dofile(vim.env.STORY) end)"
        result = subprocess.run(
            [nvim, "--headless", "-n", "-u", config, CART, "-c", start],
            cwd=repo.root,
            env=environment | {"SCENE": scene, "CLAIM": claim},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=10 * needs.PATIENCE_SECONDS,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return json.loads(result.stdout)

    return play


def test_warning_hover_quick_fix_cleared(play, shop, cap):
    seen = play("quick_fix")
    assert "min(discount, 50)" in seen["warning"]["line"]
    assert CLAIM in seen["warning"]["message"]
    assert "stale" in seen["hover"]
    assert "was 30, now 50" in seen["hover"]
    [successor] = shop.project.verify().memories
    assert successor.claim == CLAIM.replace("30", "50")


def test_ten_doubts_are_one_hint_one_page_and_one_action(play, shop):
    memories = put_ten_on_one_change(shop)
    seen = play("doubts")
    assert seen["hints"] == 1
    assert all(each.claim in seen["page"] for each in memories)
    assert seen["page"].count("100, 3)") == 1
    assert shop.project.stats().verified == 10


def test_remember_makes_a_store_from_a_draft(play, repo):
    repo.add_shop().commit()
    seen = play("remember", CLAIM)
    assert seen["cursor_line"].startswith("claim:")
    [memory] = repo.project.verify().memories
    assert (memory.claim, memory.anchors[0].spec, memory.is_verified) == (CLAIM, TOTAL, True)


def test_a_draft_goes_to_the_server_that_knows_the_unsaved_edit(play, shop, cap):
    seen = play("supersede", "Discounts stop at 50 percent")
    assert seen["servers"] == 1
    shop.edit(CART, "discount, 30", "discount, 50")
    [successor] = shop.project.verify().memories
    assert (successor.claim, successor.is_verified) == ("Discounts stop at 50 percent", True)


def test_a_file_renamed_under_its_buffer_gets_the_mark(play, shop, cap):
    seen = play("checkout")
    assert "ok" in seen["before"]
    assert (seen["file"], seen["count"]) == ("shop/basket.py", 1)
    assert f"moved: {CART} → shop/basket.py" in seen["message"]


def test_a_deleted_method_is_one_warning_in_its_gap_and_is_retracted_there(play, shop, cap):
    assert play("deletion") == {"line": "", "count": 1}
    assert shop.check(cap).memory.status == "retracted"


def test_one_fix_mends_a_link_and_leaves_the_other_warning(play, shop):
    line = "Ünïcödé 🎉 `shop/checkout.py` [docs/design.md](docs/design.md)"
    shop.write("AGENTS.md", f"{line}\n")
    shop.write("docs/design.md", "# Design\n")
    shop.commit()
    shop.git("mv", "docs/design.md", "docs/architecture.md")
    shop.git("mv", "shop/checkout.py", "shop/till.py")
    seen = play("link")
    assert seen["line"] == line.replace("design", "architecture")
    assert seen["left"].startswith("`shop/checkout.py` was renamed")
