"""What people type between the dashes of a memory's file."""

import pytest

from killick.memory.format.front_matter import FormatError
from killick.memory.format.memory_file import parse_memory

FILE = ".killick/memories/note.md"


@pytest.mark.parametrize(
    ("first", "between", "second"),
    [
        ("title: Locks", "", "claim: Locks are committed"),
        ("claim: Locks are committed", "\n", "tags:\n- git\nstatus: retracted"),
        ('id: "a1"\nclaim: "Locks are committed"', "", 'id: "b2"\nclaim: "Logs are not"'),
    ],
)
def test_two_front_matters_in_a_row_are_named_as_that(first, between, second):
    opening = f"---\n{first}\n---\n{between}"
    with pytest.raises(FormatError, match="two front matters in a row") as raised:
        parse_memory(f"{opening}---\n{second}\n---\nMore.\n", FILE)
    assert raised.value.line == opening.count("\n")


def test_a_saved_body_may_quote_a_document_with_its_front_matter(shop):
    body = "---\nstatus: accepted\n---\n# Queue for mail"
    saved = shop.project.remember("Mail goes through a queue", body=body)
    assert shop.project.get(saved.id).memory.body == body


def test_prose_between_two_rules_is_a_body():
    body = "---\nNote: this is old.\nIt stays for the record.\n---"
    assert parse_memory(f"---\nclaim: x\n---\n{body}\n", FILE).body == body


@pytest.mark.parametrize(
    "opening", ["&str", "!important", "*.lock", "{id}", "For auth: this", "PR #12"]
)
@pytest.mark.parametrize("form", ["claim: {} is\n  as typed", "claim:\n  {} is as typed"])
def test_a_wrapped_claim_needs_no_quotes_either(opening, form):
    memory = parse_memory(f"---\n{form.format(opening)}\ntags: a\n---\n", FILE)
    assert (memory.claim, memory.lines["tags"]) == (f"{opening} is as typed", 3)


def test_an_indented_key_does_not_become_part_of_the_claim():
    with pytest.raises(FormatError, match="invalid YAML"):
        parse_memory("---\nclaim: x\n  tags: a\n---\n", FILE)
