name: Check an entry

on:
  pull_request:
    paths: ["entries/**"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Keep only the entries that have changed
        run: |
          if ! git diff --exit-code --name-only HEAD^ HEAD -- ':!entries'; then
            echo "An entry may change nothing outside entries/. Take out the files above."
            exit 1
          fi
          for entry in entries/*; do
            if git diff --quiet HEAD^ HEAD -- ":(literal)$entry"; then rm -rf "$entry"; fi
          done
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install arena
        run: pip install vendor/*.whl
      - name: Check it, and score it beside the optimum
        run: |
          if [[ -z $(ls entries) ]]; then
            echo "This only withdraws an entry."
            exit 0
          fi
          read -ra rules <<< "$(xargs < rules.txt)"
          status=0
          arena check entries --recursive --sandbox "${rules[@]}" 2>&1 |
            sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY" || status=1
          arena run entries optimal --recursive --sandbox "${rules[@]}" --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY" || status=1
          exit "$status"
