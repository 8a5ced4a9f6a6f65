"""What looks like a part of the project that went missing, and is something else."""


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
