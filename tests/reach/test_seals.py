"""Seals have files of their own, so that branches merge."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from killick import Project


def on_a_branch(repo, name, memory, *edit, **options):
    repo.git("switch", "--quiet", "--create", name, "main")
    repo.edit(*edit)
    repo.project.reseal(memory.id, **options)
    repo.commit()


def at(repo, days):
    return Project(
        repo.root, clock=lambda: datetime.now(UTC).replace(microsecond=0) + timedelta(days)
    )


def test_two_reseals_merge_and_neither_vouches_for_the_merged_code(invoices, rounding):
    on_a_branch(invoices, "one", rounding, "cents.py", "round(", "math.floor(")
    on_a_branch(invoices, "two", rounding, "money.py", "/ 100", "/ 100.0")
    invoices.git("merge", "--no-edit", "one")
    assert invoices.check(rounding).edited
    invoices.edit("money.py", "/ 100.0", "/ 100")
    assert invoices.check(rounding).is_verified


@pytest.mark.parametrize("anchors", [[], ["symbol:invoice.py::total"]])
def test_a_reseal_renews_a_lifetime_and_leaves_the_memorys_file_alone(invoices, anchors):
    memory = invoices.remember("Invoices go to the nearest cent", *anchors, ttl="10d")
    stored = invoices.read(memory.memory.file)
    for days in (8, 16):
        at(invoices, days).reseal(memory.id)
    assert invoices.read(memory.memory.file) == stored
    assert [at(invoices, days).get(memory.id).reason_code for days in (25, 27)] == [None, "expired"]


def test_the_memorys_file_holds_no_seal_and_the_seal_no_code(invoices, rounding):
    assert "seal" not in invoices.read(rounding.memory.file)
    (seal,) = invoices.seal_files(rounding)
    assert "cents.py::to_cents" in invoices.read(seal)
    assert "round" not in invoices.read(seal)
    assert "linguist-generated: true" in invoices.git("check-attr", "linguist-generated", seal)


def test_it_records_who_sealed_it(invoices, rounding, start_agent):
    assert invoices.json("get", rounding.id)["sealed_by"]["source"] == "python"
    invoices.git("config", "user.name", "Second Author")
    invoices.run("verify", rounding.id, "--reseal")
    by = invoices.json("get", rounding.id)["sealed_by"]
    assert (by["author"], by["source"], by["at"][-1]) == ("Second Author", "cli", "Z")
    assert "sealed by Second Author via cli" in invoices.run("get", rounding.id).stdout
    start_agent().call("verify", id=rounding.id, reseal=True)
    assert invoices.check(rounding).sealed_by.source not in ("cli", "python")


def test_recording_a_move_vouches_for_nothing(invoices, rounding):
    invoices.move("invoice.py", "billing.py")
    (resealed,) = at(invoices, 5).reseal_moves().memories
    assert (resealed.is_verified, resealed.sealed_by) == (True, rounding.sealed_by)


def test_lethe_clears_away_seals_that_were_replaced_long_ago(invoices, rounding):
    invoices.edit("cents.py", "round(", "math.floor(")
    at(invoices, 1).reseal(rounding.id)
    at(invoices, 20).lethe(apply=True)
    _, newest = invoices.seal_files(rounding)
    at(invoices, 40).lethe(apply=True)
    assert invoices.seal_files(rounding) == [newest]
    assert invoices.check(rounding).is_verified


def test_lethe_keeps_an_old_seal_that_the_code_has_gone_back_to(invoices, rounding):
    invoices.edit("cents.py", "round(", "math.floor(")
    at(invoices, 1).reseal(rounding.id)
    invoices.edit("cents.py", "math.floor(", "round(")
    at(invoices, 40).lethe(apply=True)
    assert invoices.check(rounding).is_verified


def test_purge_takes_the_seals_too(invoices, rounding):
    invoices.project.purge(rounding.id, apply=True)
    assert invoices.seal_files(rounding) == []


@pytest.mark.parametrize("content", [b"", b"[]", b'{"scheme": 2}', b"\xff", b"<<<<<<< ours"])
def test_a_damaged_seal_leaves_its_memory_unsealed(invoices, rounding, content, home):
    invoices.write(*invoices.seal_files(rounding), content)
    shutil.rmtree(home / "cache")
    verdict = (project := Project(invoices.root)).get(rounding.id)
    assert (verdict.state, verdict.sealed) == ("ok", False)
    invoices.git("checkout", ".killick")
    assert project.get(rounding.id).is_verified


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_seal_that_was_checked_out_on_windows_still_fits(invoices, rounding, encoding):
    (seal,) = invoices.seal_files(rounding)
    for path in (seal, "cents.py"):
        invoices.write(path, invoices.read(path).replace("\n", "\r\n").encode(encoding))
    assert Project(invoices.root).get(rounding.id).is_verified
