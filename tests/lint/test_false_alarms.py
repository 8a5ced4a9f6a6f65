"""What looks like a part of the project that went missing, and is something else."""

import pytest


def test_a_sample_import_is_not_the_file_that_went(repo, noted, findings):
    repo.write("web/a.ts", "export const a = 1")
    noted("Keep the suffix: `import { a } from './web/a.ts'`.")
    repo.delete("web/a.ts")
    repo.commit()
    assert findings() == []


def test_a_naming_style_is_no_name(repo, noted, findings):
    repo.write("style.yaml", "constants: UPPER_CASE\n")
    noted("- `Cart`, `apply_coupon`\n- `PascalCase` for types\n- `UPPER_CASE` for constants")
    repo.delete("style.yaml")
    repo.commit()
    assert findings() == findings(level="unresolved") == []


def test_an_agents_record_of_one_job_is_no_instruction(repo, noted, findings):
    for name in ("rounding_fix_plan", "project_overview"):
        repo.write(f".serena/memories/{name}.md", "Rates are in `shop/tax.py`.")
    noted("Be brief.").delete("shop/tax.py")
    assert findings(".serena/memories/rounding_fix_plan.md") == []
    assert len(findings(".serena/memories/project_overview.md")) == 1


@pytest.mark.parametrize(
    "later",
    [
        "`shop/tax.py` 已删除",
        "`shop/tax.py` fue eliminado",
        "Tiedostoa `shop/tax.py` ei enää ole, verot tulevat kannasta",
    ],
)
def test_a_line_in_another_language_may_know_of_the_removal(noted, findings, later):
    repo = noted("Säännöt ovat tiedostossa `shop/tax.py`.")
    repo.delete("shop/tax.py")
    repo.commit()
    assert len(findings()) == 1
    repo.write("AGENTS.md", later)
    repo.commit()
    assert findings() == []
