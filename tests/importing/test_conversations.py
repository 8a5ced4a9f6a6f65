import json

import pytest

EXPORT = "conversations.json"


def said(text, sender="human", at="2026-05-01T10:00:00.000000Z"):
    return {"sender": sender, "text": text, "created_at": at}


def export(*messages):
    return json.dumps([{"uuid": "c1", "name": "A chat", "chat_messages": messages}])


def test_the_users_own_statements_go_into_the_personal_store_once(shop, imported):
    attached = said("My editor is Helix.") | {"attachments": [{"extracted_content": "I use Vim."}]}
    in_parts = said("") | {"content": [{"type": "text", "text": "I work on payments."}]}
    chat = export(
        said("Hi! I prefer tabs to spaces. How do I set that up?"),
        said("I prefer spaces myself.", sender="assistant"),
        attached,
        in_parts,
    )
    imported(EXPORT, chat)
    personal = shop.project.memories(personal=True)
    assert {each.claim: each.ttl for each in personal} == {
        "I prefer tabs to spaces.": "never",
        "My editor is Helix.": "",
        "I work on payments.": "",
    }
    assert shop.project.memories() == []
    shop.project.retract(personal[0].id)
    assert imported(EXPORT).claims == []


@pytest.mark.parametrize(
    "text",
    [
        "Should I prefer tabs to spaces?",
        "I like this answer a lot.",
        "My build is failing again.",
        "Never mind, it works.",
        "> I prefer tabs to spaces.",
        "```\nI prefer tabs to spaces.\n```",
        "A colleague wrote:\n\nI prefer tabs to spaces.",
        'It goes "Hello. I prefer tabs to spaces. Bye"',
        "Translate into French.\nI live in a small town.",
    ],
)
def test_questions_quotations_and_passing_remarks_are_not_statements(imported, text):
    assert imported(EXPORT, export(said(text))).notes == []


def test_since_counts_by_the_message(imported):
    chat = export(said("I use Vim daily.", at="2025-01-01"), said("I use Helix daily."))
    assert imported(EXPORT, chat, "--since", "2026-01-01").claims == ["I use Helix daily."]


def test_of_two_minds_the_later_is_kept(imported):
    chat = export(said("I use 2 monitors.", at="2025-01-01"), said("I use 3 monitors."))
    assert imported(EXPORT, chat).claims == ["I use 3 monitors."]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('[{"mapping": {}}]', "this is not an export from claude.ai"),
        ('[\n{"chat_messages": [', "line 2 is not JSON"),
    ],
)
def test_another_kind_of_export_or_a_broken_one_is_refused(imported, content, reason):
    assert imported(EXPORT, content).reasons("failed")[EXPORT].startswith(reason)
