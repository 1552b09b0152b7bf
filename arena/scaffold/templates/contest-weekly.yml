name: Publish the leaderboard

on:
  schedule:
    - cron: "0 6 * * 1"
  workflow_dispatch:

permissions: {}

concurrency: leaderboard

defaults:
  run:
    shell: bash

jobs:
  # The entries run here, confined. This job has no cache, and no right to publish.
  play:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install arena
        run: pip install vendor/*.whl
      - name: Fetch the last result
        env:
          PAGES: https://${{ github.repository_owner }}.github.io
        run: |
          curl --fail --silent --location --output last.json.gz \
            "$PAGES/${GITHUB_REPOSITORY#*/}/board.json.gz" ||
            echo "There is none, so every entry plays."
      - name: Play what has changed
        # 1 means that an entry failed, and 124 that the five hours are up. The page says so, and
        # the next run plays what is left.
        run: |
          read -ra rules <<< "$(xargs < rules.txt)"
          if [[ -s last.json.gz ]]; then rules+=(--reuse last.json.gz); fi
          timeout 5h arena run entries optimal --recursive --sandbox "${rules[@]}" \
            --save site/board.json.gz || [[ $? =~ ^(1|124)$ ]]
      - name: Make the page
        run: |
          arena leaderboard site/board.json.gz --out site/index.html
          arena leaderboard site/board.json.gz --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: play
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
