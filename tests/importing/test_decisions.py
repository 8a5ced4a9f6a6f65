import pytest

NYGARD = """
    # 3. Keep orders in Postgres

    Date: 2025-03-01

    ## Status

    {}

    ## Context

    We could use files.

    ## Decision

    We will keep orders in Postgres.

    Reports need joins.

    ## Consequences

    Somebody has to run it.
"""
MADR = """
    ---
    status: accepted
    date: 2026-06-01
    ---
    # Queue for mail

    ## Decision Outcome

    Chosen option: "a table", because:

    - it needs no new server
    - it is transactional
"""


def test_each_record_becomes_one_lasting_decision(shop, imported):
    shop.write("docs/adr/0003-orders.md", NYGARD.format("Accepted"))
    shop.write("docs/adr/0004-mail.md", MADR)
    shop.write("docs/adr/adr-template.md", MADR.replace("Queue for mail", "Title"))
    shop.write("docs/adr/README.md", "These are our decisions so far.")
    assert imported("docs/adr").claims == [
        "Keep orders in Postgres: We will keep orders in Postgres.",
        'Queue for mail: Chosen option: "a table", because: '
        "it needs no new server; it is transactional",
    ]
    orders = shop.project.memories()[0]
    assert orders.body == "We will keep orders in Postgres.\n\nReports need joins."
    assert (orders.ttl, orders.tags, orders.created.year) == ("never", ("decision",), 2025)


@pytest.mark.parametrize(
    "status",
    ["Proposed", "**Rejected**", "Superseded by [7](7.md)", "Accepted\n\n    Superseded by 7"],
)
def test_a_decision_that_is_not_in_force_is_left_out(imported, status):
    [note] = imported("design/orders.md", NYGARD.format(status)).notes
    assert note["outcome"] == "left-out"


def test_a_decision_that_was_given_up_after_its_import_is_pointed_out(imported):
    [first] = imported("adr/3.md", NYGARD.format("Accepted. Supersedes 2")).notes
    [second] = imported("adr/3.md", NYGARD.format("Deprecated")).notes
    assert second["reason"] == f'its status is "Deprecated"; it is still in memory as {first["id"]}'


def test_since_passes_over_older_records(shop, imported):
    shop.write("adr/3.md", NYGARD.format("Accepted"))
    shop.write("adr/4.md", MADR)
    [note] = imported("adr", None, "--since", "2026-06-01").notes
    assert note["claim"].startswith("Queue for mail")
