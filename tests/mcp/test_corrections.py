"""What `outcome` advises after a correction, an agent can do."""

import re

import pytest

OWN = "My manager wants short invoices"
SHARED = "Invoices go out within two days"


@pytest.mark.parametrize("claims", [[OWN], [SHARED], [OWN, SHARED]])
def test_a_corrected_memory_is_superseded_as_advised(shop, start_agent, claims):
    for claim in claims:
        shop.run("remember", claim, *["--personal"] * (claim == OWN))
    agent = start_agent()
    agent.call("recall", query="invoices")
    recall = agent.recall_id
    advice = agent.call("outcome", recall=recall, result="corrected", note="That changed in May")
    steps = re.findall(r"revise (\w+): .* supersede it(?:, with the anchor (\S+))?", advice)
    assert len(steps) == len(claims)
    for memory_id, anchor in steps:
        claim = shop.project.get(memory_id).claim.replace("short", "long").replace("two", "five")
        agent.call("remember", claim=claim, supersedes=memory_id, anchors=anchor.split())
        assert shop.project.get(memory_id).memory.status == "superseded"
