"""Command lines that Aletheia's users have in their scripts and settings."""

import json

import pytest
from tests.support.hooks import context_in


@pytest.fixture
def coupons(shop):
    claims = ("Coupons expire at midnight", "Coupons are printed in Leeds", "Coupons never stack")
    return [shop.remember(each) for each in claims]


@pytest.mark.parametrize(
    ("flags", "count"), [(["--limit", "2"], 2), (["--limit", "0", "--budget", "0"], 3)]
)
def test_a_hook_takes_a_limit_and_zero_means_the_default(shop, coupons, flags, count):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "explain the coupons"}
    context = context_in(shop.run("hook", *flags, stdin=json.dumps(event)).stdout)
    assert sum(each.id in context for each in coupons) == count
