import pytest
from tests.support.repo import CART

from killick import KillickError

CHECKOUT = "shop/checkout.py"


@pytest.fixture
def coupons(shop):
    shop.commit()
    return shop.project.checkpoint(
        "Round coupons",
        step="tests written",
        next="fix total",
        risks=["floats"],
        files=[CART, CHECKOUT],
    )


def test_the_next_agent_starts_with_the_rules_the_checkpoint_and_the_issues(shop, coupons, hook):
    rule = shop.project.lock(shop.remember("Money is never a float", kind="rule").id)
    issue = shop.remember("Refunds round down", kind="issue", subject="refunds", key="rounding")
    shop.edit(CART, "30", "50")
    locked, checkpoint, open_issue = hook("SessionStart", source="startup")
    assert locked == f"{rule.id} [?] Money is never a float — locked rule"
    assert checkpoint.startswith(
        f"{coupons.verdict.id} [checkpoint] Task “Round coupons” on main; step: tests written; "
        "next: fix total; risk: floats — saved by Test Author"
    )
    assert checkpoint.endswith(f"changed since: {CART}; unchanged: {CHECKOUT}")
    assert open_issue == f'{issue.id} [?] Refunds round down — issue; refunds: rounding = "open"'
    assert shop.run("brief").stdout.splitlines() == [locked, checkpoint, open_issue]


def test_an_agent_without_hooks_hands_off_and_is_briefed_over_mcp(shop, coupons, start_agent):
    saved = start_agent().call("checkpoint", task="round  coupons", next="open the pull request")
    assert start_agent().call("recall") == saved
    assert "next: open the pull request" in saved
    assert f"unchanged: {CART}, {CHECKOUT}" in saved


def test_a_checkpoint_is_kept_per_task_and_branch_until_it_is_done(shop, coupons):
    def tasks():
        return sorted((each["task"], each["step"]) for each in shop.json("brief")["checkpoints"])

    shop.run("checkpoint", "--task", "Upgrade Python")
    shop.git("switch", "--create", "other")
    assert tasks() == []
    shop.run("checkpoint", "--task", "Round coupons", "--step", "another way")
    assert tasks() == [("Round coupons", "another way")]
    shop.git("switch", "main")
    assert tasks() == [("Round coupons", "tests written"), ("Upgrade Python", "")]
    assert shop.json("checkpoint", "--task", "Round coupons", "--done")["open"] is False
    assert tasks() == [("Upgrade Python", "")]
    assert (
        "no open checkpoint" in shop.run("checkpoint", "--task", "Round coupons", "--done").stderr
    )


def test_its_files_default_to_the_uncommitted_ones_and_never_break_it(shop):
    shop.commit()
    shop.edit(CART, "30", "50")
    shop.write("shop/coupons.py", "RATE = 1\n")
    saved = shop.project.checkpoint("Coupons", next="use `RATE` from shop/coupons.py")
    assert saved.files == (CART, "shop/coupons.py")
    shop.delete("shop/coupons.py")
    assert shop.project.brief().checkpoints[0].changed == ("shop/coupons.py",)
    assert shop.project.verify().is_sound


def test_it_works_without_git_and_stays_inside_the_project(shop):
    assert shop.project.checkpoint("Coupons", files=[str(shop.root / CART)]).files == (CART,)
    assert shop.project.brief().checkpoints[0].branch == "HEAD"
    with pytest.raises(KillickError, match="project"):
        shop.project.checkpoint("Coupons", files=["../secret"])


def test_drifting_prompts_get_one_suggestion_to_checkpoint(coupons, hook):
    def advice(prompt):
        return [each for each in hook("UserPromptSubmit", prompt=prompt) if "have left" in each]

    assert advice("set up the Docker image") == []
    assert advice("is the coupon rounding right now?") == []
    assert advice("write a Helm chart") == advice("thanks") == []
    assert "“Round coupons”" in advice("and the Grafana dashboards")[0]
    hook("SessionStart", source="compact")
    assert advice("translate the landing page") == []


def edit(hook, path=CART):
    return hook("PostToolUse", tool_name="Write", tool_input={"file_path": path})


def test_without_a_checkpoint_only_unfinished_work_can_be_drifted_from(shop, hook):
    for prompt in ("round the coupons to cents", "write a Helm chart", "and Grafana dashboards"):
        assert hook("UserPromptSubmit", prompt=prompt) == []
    edit(hook)
    assert hook("UserPromptSubmit", prompt="translate the landing page") == []
    assert "“and Grafana dashboards”" in hook("UserPromptSubmit", prompt="renew the TLS cert")[0]


def test_much_work_with_nothing_saved_gets_one_suggestion_to_remember(shop, hook):
    answers = [edit(hook) for _ in range(30)]
    assert [each for each in answers if each] == [
        ["12 edits and no memory saved; remember what took effort to learn"]
    ]


def test_saving_a_memory_starts_the_count_again(shop, hook):
    answers = [edit(hook) for _ in range(11)]
    shop.remember("Coupons are rounded to cents")
    assert not any(answers + [edit(hook) for _ in range(11)])


def test_a_file_that_is_not_there_is_not_called_unchanged_and_a_folder_is_refused(shop):
    assert "not found: cart.py" in shop.run("checkpoint", "--task", "T", "--file", "cart.py").stdout
    assert "shop is a folder" in shop.run("checkpoint", "--task", "T", "--file", "shop").stderr


def test_an_open_issue_that_goes_stale_is_counted(shop):
    shop.remember("The cap of 30 in `total` is wrong", kind="issue", subject="cart", key="cap")
    shop.edit(CART, "30", "31")
    assert shop.run("brief").stdout == "(1 stale open issue; verify says why)\n"
