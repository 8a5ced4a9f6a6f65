"""Editing JSON, TOML and Markdown in place. No cache helps here: the text alone must come back."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from killick.hosts.setup.catalog import HOSTS
from killick.hosts.setup.formats.jsonc import JsonDocument
from killick.hosts.setup.formats.lines import MalformedError
from killick.hosts.setup.formats.markdown import BEGIN, END

CLAUDE, CODEX = HOSTS["claude"], HOSTS["codex"]

JSON_FILES = [
    "",
    '{"a":1e+5}',
    '{ "a": 1, }\n',
    '{\n\t"url": "https://example.com/*", // why\n\t/* "hooks": {}, */\n}\n',
    "// only a remark\n{\n  // and another\n}\n",
    '{\n  "mcpServers": {\n    "db": {"args": ["a,]", "\\"//",],}, // ours\n  },\n}',
    '{\n  "hooks": {\n    "//": "a remark",\n    "Stop": [{\n      "hooks": []\n    }]\n  }\n}\n',
    '{\n  "hooks": {\n    "Stop": [\n      // none yet\n    ]\n  }\n  , "名": "値"\n}\n',
    '{\n"a": 1,\n"a": 2 /* flush left */\n}\n',
]
TOML_FILES = [
    "",
    "x = nan",
    "# a remark\n",
    '[mcp_servers.db]\ncommand = "db"  # ours\n\n# about t\n[t]\nz = 1\n\n\n',
    'mcp_servers.db.command = "db"\nmodel = "m"\n[t]\n',
    'mcp_servers = {db = {command = "db"}}\nmodel = "m"\n',
    "[mcp_servers]\n",
    'prompt = """\n[mcp_servers.killick]\ncommand = "killick"\n"""\n',
]
MARKDOWN_FILES = ["", "\n", "# Title", "# Title\n\n- item\n\n\n", f"```\n{BEGIN}\n```\n`{END}`\n"]
CASES = [
    *((part, text) for part in (*CLAUDE.servers, CLAUDE.hooks) for text in JSON_FILES),
    *((CODEX.servers[0], text) for text in TOML_FILES),
    *((CODEX.notes, text) for text in MARKDOWN_FILES),
]


@pytest.mark.parametrize(("part", "text"), CASES)
def test_adding_twice_is_adding_once_and_removing_undoes_it(part, text):
    for original in (text, text.replace("\n", "\r\n")):
        added = part.add(original)
        assert part.is_in(added)
        assert not part.is_in(original)
        assert part.add(added) == added
        assert part.remove(added) == part.remove(original) == original
        assert "\r" not in original or "\n" not in added.replace("\r\n", "")


scalars = st.none() | st.floats(allow_nan=False) | st.text('a/*,]}"\\\n é')
names = st.text('a/*"')
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(names, inner))


@settings(deadline=None, max_examples=50)
@given(st.dictionaries(names, values, min_size=1, max_size=3), st.sampled_from([None, 0, 4, "\t"]))
def test_plain_json_stays_plain_json(members, indent):
    text = json.dumps(members, indent=indent, ensure_ascii=False)
    added = CLAUDE.servers[0].add(text)
    assert json.loads(added) == members | {"mcpServers": {"killick": CLAUDE.servers[0].entry}}
    assert CLAUDE.servers[0].remove(added) == text


def test_a_new_member_follows_the_comment_and_the_layout_of_its_neighbour():
    document = JsonDocument('{\n\t"a": 1 // one\n}')
    document.put(("b", "c"), 2)
    assert document.text == '{\n\t"a": 1, // one\n\t"b": {\n\t\t"c": 2\n\t}\n}'


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ('{"x": 1, "b": 2}', '{ "b": 2}'),
        ('{\n  "x": 1, // stays\n  "b": 2\n}', '{\n  // stays\n  "b": 2\n}'),
        ('{"a": 1, // stays\n"x": 2}', '{"a": 1 // stays\n}'),
    ],
)
def test_removing_a_member_keeps_the_comments_around_it(text, rest):
    document = JsonDocument(text)
    document.remove(("x",))
    assert document.text == rest


def test_a_table_goes_without_what_the_user_wrote_after_it():
    later = '\n# about t\n[t]\nz = "1"\n'
    added = CODEX.servers[0].add('model = "m"\n') + later
    assert tomllib.loads(added)["mcp_servers"]["killick"] == CODEX.servers[0].entry
    assert CODEX.servers[0].remove(added) == 'model = "m"\n' + later


def test_older_notes_are_renewed_in_place_and_rewrapped_ones_left_alone():
    renewed = CODEX.notes.add(f"above\n\n{BEGIN}\nold words\n{END}\nbelow\n")
    assert "old words" not in renewed
    assert CODEX.notes.remove(renewed) == "above\n\nbelow\n"
    rewrapped = renewed.replace("Use its", "Use\nits")
    assert CODEX.notes.add(rewrapped) == rewrapped != renewed


@pytest.mark.parametrize(
    ("part", "text", "line", "cause"),
    [
        (*CLAUDE.servers, '{\n"a": 1\n"b": 2}', 3, "not valid JSON"),
        (*CLAUDE.servers, "{\n,}", 2, "not valid JSON"),
        (*CLAUDE.servers, "{}\n/* open", 2, "not valid JSON"),
        (*CLAUDE.servers, "[" * 100_000, 1, "too deep"),
        (*CLAUDE.servers, "\n[]", 2, "the file must be an object"),
        (*CLAUDE.servers, '{\n"mcpServers": null}', 2, '"mcpServers" must be an object'),
        (CLAUDE.hooks, '{"hooks": {\n"Stop": {}}}', 2, '"Stop" must be an array'),
        (CLAUDE.hooks, '{"hooks": {},\n"hooks": {}}', 2, '"hooks" is there twice'),
        (CODEX.servers[0], "a = 1\na = 2\n", 2, "not valid TOML"),
        (CODEX.servers[0], "a = 1\nb = [\n", 2, "not valid TOML"),
        (CODEX.servers[0], "a = 1\n[[mcp_servers]]\n", 2, "must be a table"),
        (CODEX.notes, f"a\n\n{BEGIN}\nthe user's words\n", 3, "lacks its"),
        (CODEX.notes, f"a\n\n{END}\n", 3, "out of place"),
        (CODEX.notes, "a\n\n```\ncode\n", 3, "never closed"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_malformed_file_is_refused_with_its_line(part, text, line, cause):
    with pytest.raises(MalformedError, match=cause) as refusal:
        part.add(text)
    assert refusal.value.line == line
