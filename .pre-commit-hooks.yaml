# Both look at the whole project, since a change to any file can break a memory or a reference.
- id: killick-verify
  name: killick verify
  description: Fail when this commit makes a memory stale.
  entry: killick verify
  args: [--since, HEAD]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: killick-lint
  name: killick lint
  description: Fail when AGENTS.md, CLAUDE.md or the like names code that is gone.
  entry: killick lint
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
