# A GitHub Actions workflow that runs a project's checks and puts one summary of them on the run's page.
# It expects tool-result-compressor among the project's development packages.
name: checks
on: [push, pull_request]

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci

      # Each step fails as its program does, and the later ones still run.
      - name: Test
        run: node_modules/.bin/trc run --record results.json --id test -- npm test
      - name: Lint
        if: ${{ !cancelled() }}
        run: node_modules/.bin/trc run --record results.json --id lint -- npm run lint
      - name: Build
        if: ${{ !cancelled() }}
        run: node_modules/.bin/trc run --record results.json --id build -- npm run build

      - name: Summarize
        if: ${{ !cancelled() }}
        shell: bash
        run: |
          status=0
          node_modules/.bin/trc --results results.json --expect test,lint,build \
            --budget-chars 3000 --evidence excerpt --format markdown >> "$GITHUB_STEP_SUMMARY" || status=$?

          case $status in
            0) echo "Every step succeeded." ;;
            1) echo "::error::A step failed. See the summary." ;;
            *) echo "::error::The outcome is not known. See the summary and this step's log." ;;
          esac
          exit $status
