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


def record(outcome, heading="Decision"):
    return f"# Queue for mail\n\nStatus: accepted\n\n## {heading}\n\n{outcome}\n"


@pytest.mark.parametrize(
    ("outcome", "decision"),
    [
        (
            '"SQS", because\n\n* it is managed.\n* it is cheap.',
            "because: it is managed; it is cheap",
        ),
        ('"SQS", because\n1. it is managed', "because: it is managed"),
        ('"SQS", because\n\nit is managed.', "because it is managed."),
        ('"St. Mail", because\n\n- it is managed', "because: it is managed"),
        ('"SQS", because\n\n' + "- x\n" * 7, "because: x; x; x; x; x; and 2 more"),
    ],
)
def test_a_chosen_option_keeps_its_reasons(imported, outcome, decision):
    claims = imported("adr/1.md", record(f"Chosen option: {outcome}", "Decision Outcome")).claims
    assert claims == [f"Queue for mail: Chosen option: {outcome.split(',')[0]}, {decision}"]


def test_a_reason_that_was_never_written_leaves_no_because(imported):
    outcome = 'Chosen option: "SQS", because\n\n### Consequences\n\n* Bad, because it costs'
    assert imported("adr/1.md", record(outcome)).claims == ['Queue for mail: Chosen option: "SQS"']


@pytest.mark.parametrize(
    ("outcome", "decision"),
    [
        ("We considered these:\n\n- Kafka\n- SQS\n\nWe use SQS.", "We use SQS."),
        (
            "The first option is Kafka.\n\nThe second option was chosen.",
            "The second option was chosen.",
        ),
        ("![A queue](queue.png)\n\nWe run:\n\n```\nsqs\n```", "We run (see the body)"),
        ("We considered Kafka.\n\nWe use SQS.", "We use SQS."),
        ("We considered Kafka, and chose SQS.", "We considered Kafka, and chose SQS."),
        ("### Rejected options\n\nUse Kafka.\n\n### Result\n\nWe use SQS.", "We use SQS."),
        ("- Kafka (rejected)\n- SQS (chosen)", "SQS (chosen)"),
        (
            "### Option 1: Kafka\n\nUse Kafka.\n\n### Option 2: SQS (chosen)",
            "Option 2: SQS (chosen)",
        ),
        ("Kafka is fast.\n\n## Decision Outcome\n\nWe use SQS.", "We use SQS."),
    ],
)
def test_an_option_that_lost_is_never_the_decision(imported, outcome, decision):
    assert imported("adr/1.md", record(outcome)).claims == [f"Queue for mail: {decision}"]


@pytest.mark.parametrize("path", ["design/mail.md", "docs/decisions/backend/0002-mail.md"])
def test_a_record_without_a_status_is_one_wherever_it_lies(imported, path):
    text = "# Mail\n\n## Considered Options\n\n* Kafka\n* SQS\n\n## Decision Outcome\n\nWe use SQS."
    assert imported(path, text).claims == ["Mail: We use SQS."]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# 0001\n",
        "# Use Kafka\n\n## Considered Options\n\n* Kafka\n* SQS",
        record(""),
        record("The change that we're proposing or have agreed to implement."),
        record('Chosen option: "", because'),
        record('Chosen option: "{title of option 1}", because {justification}.'),
        record("### Option 1\n\nUse Kafka.\n\n### Option 2\n\nUse SQS."),
    ],
)
def test_a_record_that_decides_nothing_is_named_and_left_out(imported, text):
    [note] = imported("adr/0001.md", text).notes
    assert (note["outcome"], note["reason"]) == ("left-out", "it states no decision")


@pytest.mark.parametrize(
    ("opening", "outcome"),
    [
        ("---\n# Optional.\nstatus: on hold\n---\n# Mail", "left-out"),
        ("---\n# Optional.\nstatus: accepted\n---\n# Mail", "imported"),
        ("# Mail\n\n| Status | Date |\n|---|---|\n| Declined | 2026-01-01 |", "left-out"),
        ("# Mail\n\n| Status | Date |\n|---|---|\n| Approved | 2026-01-01 |", "imported"),
        ("# Mail\n\n| | |\n|---|---|\n| **Status** | Not accepted |", "left-out"),
        ("# Mail\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted", "imported"),
        ("# Mail\n\n## Status\n\nAccepted\n\nAmends [2. Deprecated API](2.md)", "imported"),
        ("# Mail\n\n## Status\n\nAmends [2. A](2.md)\n\nSuperceded by [4. B](4.md)", "left-out"),
        ("# Mail\n\n```yaml\nstatus: 404\n```", "imported"),
        ("# Mail\n\n* Status: ~~Accepted~~ Rejected", "left-out"),
        ("# Mail\n\n* Status: ~Accepted~ On hold", "left-out"),
        ("# Mail\n\n* Status: ~~Rejected~~ Accepted", "imported"),
        ("---\nstatus: ~~Accepted~~ Superseded by ADR-7\n---\n# Mail", "left-out"),
        ("# Mail\n\n## Status\n\n<del>Accepted</del> Rejected", "left-out"),
        ("# Mail\n\n## Status\n\n~~Accepted~~", "left-out"),
        ("# Mail\n\n~~Status: accepted~~", "left-out"),
        ("# Mail\n\n| Status | Date |\n|---|---|\n| ~~Approved~~ | 2026-01-01 |", "left-out"),
        ("# Mail\n\nIt is ~~slow~~ late.", "imported"),
    ],
)
def test_only_a_status_that_means_accepted_lets_a_record_in(imported, opening, outcome):
    [note] = imported("adr/1.md", f"{opening}\n\n## Decision\n\nWe use SQS.").notes
    assert (note["outcome"], note["claim"]) == (outcome, "Mail: We use SQS.")


def test_a_log_gives_each_of_its_decisions(imported):
    entry = "## ADR-{}: {}\n\nStatus: {}\n\n### Decision\n\n{}\n\n"
    log = "# Decisions\n\n" + "".join(
        entry.format(*each)
        for each in (
            (1, "Queue", "rejected", "We use Kafka."),
            (2, "Mail", "accepted", "We use SQS."),
            (3, "Orders", "accepted", "They stay in Postgres."),
        )
    )
    claims = imported("DECISIONS.md", log).claims
    assert claims == ["Mail: We use SQS.", "Orders: They stay in Postgres."]


def test_a_record_about_a_template_is_no_template(shop, imported):
    shop.write("adr/0005-mail-template.md", "# Mail is written in Jinja")
    shop.write("adr/adr-template-bare.md", "# Title")
    result = imported("adr")
    assert result.claims == ["Mail is written in Jinja"]
    assert result.reasons("left-out").keys() == {"adr/adr-template-bare.md"}
