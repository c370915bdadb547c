# A GitHub Actions workflow that puts a packed summary on the run's page and acts on the exit code.
# It expects tool-result-compressor among the project's development packages.
name: agent
on: workflow_dispatch

jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Run the agent, which writes results.json
        run: npm run agent

      - name: Pack the tool results
        if: ${{ !cancelled() }}
        shell: bash
        run: |
          status=0
          node_modules/.bin/trc --results results.json --budget-chars 2000 > summary.txt || status=$?

          # Empty output means that pack could not start. It has said why on stderr.
          if [ ! -s summary.txt ]; then
            echo "::error::The results could not be read."
            exit 2
          fi

          # Indented, so that the page shows tool output as text and not as Markdown.
          sed 's/^/    /' summary.txt >> "$GITHUB_STEP_SUMMARY"

          case $status in
            0) echo "Every tool call succeeded." ;;
            1) echo "::error::A tool call failed, or the results are faulty. See the summary." ;;
            *) echo "::error::The outcome is not known. See the summary before running again." ;;
          esac
          exit $status
