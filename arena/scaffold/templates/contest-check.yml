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
    env:
      PERSON: ${{ github.event.pull_request.user.login }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Nothing may change outside entries/${{ env.PERSON }}
        run: git diff --exit-code --name-only HEAD^ HEAD -- ":(exclude,literal)entries/$PERSON/"
      - uses: actions/setup-python@v6
        with:
          python-version: "$python"
      - name: Install arena and the contest's libraries
        run: pip install -r requirements.txt
      - name: Score the entry
        # A pull request that withdraws its entry leaves nothing to score.
        if: ${{ hashFiles(format('entries/{0}/**', env.PERSON)) != '' }}
        run: arena contest --entry "$PERSON" --format markdown | tee "$GITHUB_STEP_SUMMARY"
