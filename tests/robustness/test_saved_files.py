"""Files as people really save them, through the real command."""

import json
import re
import subprocess
import unicodedata

import pytest
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL

MEMORIES = ".killick/memories"
SOURCE = "def größe(rate=30):\n    # Maß\n    return 'Größe', rate\n"


def mixed_line_ends(text):
    ends = iter(["\r\n", "\n", "\r"] * text.count("\n"))
    return re.sub("\n", lambda _: next(ends), text).encode()


WAYS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed": mixed_line_ends,
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}


def verified(repo):
    report = repo.json("verify")
    return {each.pop("id"): each for each in report["memories"]}, report["problems"]


def test_a_sealed_memory_stays_verified_however_its_file_is_saved(shop, cap):
    clean = shop.read(cap.memory.file).replace(f'id: "{cap.id}"\n', "")
    (seal,) = shop.seal_files(cap)
    ways = WAYS | {
        "blank-lines": lambda text: f"\n  \n{text}".encode(),
        "no-quotes": lambda text: re.sub(r'(?m)^(\w+: |  - )"(.*)"$', r"\1\2", text).encode(),
        "pasted": lambda text: (
            text.replace("  - ", "\xa0\xa0-\xa0").replace("d: ", "d:\xa0").encode()
        ),
        "capitals": lambda text: text.replace('status: "active"', "Status: Active").encode(),
    }
    for name, save in ways.items():
        assert save(clean) != clean.encode()
        shop.write(f"{MEMORIES}/{name}.md", save(clean))
        shop.write(seal.replace(cap.id, name), shop.read(seal))
    memories, problems = verified(shop)
    assert (memories.keys(), problems) == ({cap.id, *ways}, [])
    for each in memories.values():
        assert (each["claim"], each["state"], each["sealed"]) == (CLAIM, "ok", True)


def test_a_path_may_have_backslashes_or_start_with_a_dot(shop):
    for name, path in {
        "back": r"shop\cart.py",
        "dots": f"./{CART}",
        "both": r".\shop\cart.py",
    }.items():
        shop.write(
            f"{MEMORIES}/{name}.md", f"---\nclaim: {CLAIM}\nanchors: symbol:{path}::Cart.total\n---"
        )
    sealed = shop.json("verify", "--reseal", "--unsealed")["memories"]
    assert [(each["sealed"], each["anchors"][0]["spec"]) for each in sealed] == [(True, TOTAL)] * 3


def test_values_written_by_hand_mean_what_they_say(shop):
    dates = ("2026-12-01", "2026/12/01", "1 Dec 2026", "December 1, 2026", "01.12.2026")
    cases = [
        *((f"claim: {c}", "claim", c) for c in ("Auth: uses JWT", "fixes bug #12", "`a` is b")),
        ("claim: x\ntags: pricing", "tags", ["pricing"]),
        *((f"claim: x\ncreated: {each}", "created", "2026-12-01T00:00:00Z") for each in dates),
    ]
    for number, (matter, _, _) in enumerate(cases):
        shop.write(f"{MEMORIES}/{number}.md", f"---\nid: 01234{number}\n{matter}\n---\n")
    memories, _ = verified(shop)
    found = [memories[f"01234{number}"][key] for number, (_, key, _) in enumerate(cases)]
    assert found == [value for _, _, value in cases]


def test_what_cannot_be_read_for_certain_is_named_with_its_cause(shop, cap):
    files = {
        "copy": (shop.read(cap.memory.file).encode(), f"already used by {cap.memory.file}"),
        "date": (b"---\nclaim: x\ncreated: 01/02/2026\n---\n", "not a date such as"),
        "empty": (b"", "the file is empty"),
        "latin": ("---\nclaim: Größe\n---\n".encode("latin-1"), "save it as UTF-8"),
        "wide": ("---\nclaim: x\n---\n".encode("utf-16-le"), "save it as UTF-8"),
    }
    for name, (data, _) in files.items():
        shop.write(f"{MEMORIES}/{name}.md", data)
    memories, problems = verified(shop)
    messages = {each["path"]: each["message"] for each in problems}
    assert list(memories) == [cap.id]
    for name, (_, cause) in files.items():
        assert cause in messages[f"{MEMORIES}/{name}.md"]


def test_saving_a_source_file_another_way_is_no_edit(repo):
    ways = WAYS | {"latin-1": lambda text: text.encode("latin-1"), "größe": str.encode}
    for name in ways:
        repo.write(f"{name}.py", SOURCE)
        anchors = (
            f"symbol:{name}.py::größe",
            f"contains:{name}.py::'Größe', rate$",
            f"file:{name}.py",
        )
        repo.remember("`größe` has a rate of 30", *anchors, force=True)
    before = verified(repo)
    for name, save in ways.items():
        repo.delete(f"{name}.py")
        repo.write(unicodedata.normalize("NFD", f"{name}.py"), save(SOURCE))
    assert verified(repo) == before
    assert {(each["state"], each["edited"]) for each in before[0].values()} == {("ok", False)}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_name_is_found_whether_it_is_typed_composed_or_not(repo, form):
    other = "NFD" if form == "NFC" else "NFC"
    repo.write(unicodedata.normalize(other, "größe.py"), unicodedata.normalize(other, SOURCE))
    anchor = unicodedata.normalize(form, "symbol:größe.py::größe")
    assert repo.remember("It has a rate of 30", anchor).is_verified


def test_a_batch_may_come_from_powershell_with_blank_lines_and_eaten_backslashes(shop):
    line = json.dumps({"claim": "Größe", "anchors": [rf"contains:{CART}::\bmin\(\w+,\s\d+\)"]})
    batch = "\n\n[" + line.replace("\\\\", "\\") + "]\n \n"
    result = subprocess.run(
        [*KILLICK, "remember", "-"], cwd=shop.root, input=WAYS["utf-16"](batch), check=False
    )
    (memory,) = shop.project.memories()
    assert (result.returncode, memory.claim) == (0, "Größe")
    assert memory.anchors[0] == json.loads(line)["anchors"][0]


def test_one_stray_byte_garbles_nothing_else(repo):
    repo.write("menu.py", 'DISH = "café"\n'.encode())
    memory = repo.remember('`DISH` is "café"', "symbol:menu.py::DISH")
    repo.write("menu.py", b"# caf\xe9\n" + 'DISH = "café"\n'.encode())
    assert repo.check(memory).is_verified
