# The workflow of ci.md, with a comment on the pull request and findings in code scanning.
name: killick
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$KILLICK_SOURCE"
        env:
          KILLICK_SOURCE: ${{ vars.KILLICK_SOURCE }}
      - run: killick verify --since "origin/$GITHUB_BASE_REF" --format github
      # The last two flags replace the latest comment of any workflow. Leave them out if others comment too.
      - run: |
          killick verify --since "origin/$GITHUB_BASE_REF" --format markdown > "$RUNNER_TEMP/summary.md" || true
          gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/summary.md" --edit-last --create-if-none
        if: ${{ !cancelled() && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
      - run: killick verify --format sarif > killick.sarif
        if: ${{ !cancelled() }}
        continue-on-error: true
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: killick.sarif
