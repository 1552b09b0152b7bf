name: Publish the leaderboard

on:
  push:
    branches: [main, master]
  # GitHub stops a schedule after 60 days without a commit, so each merge publishes too.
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
    outputs:
      has-page: ${{ steps.upload.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "$python"
      - name: Install arena and the contest's libraries
        run: pip install -r requirements.txt
      - name: Fetch the last result
        # If there is none, or it is cut off, every entry plays.
        continue-on-error: true
        env:
          PAGES: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}
        run: curl --fail --silent --location --create-dirs --output site/board.json.gz "$PAGES/board.json.gz"
      - name: Play what has changed
        # After five hours, what has been played is published, and the next run plays the rest.
        run: timeout 5h arena contest --format markdown > "$GITHUB_STEP_SUMMARY"
      - id: upload
        if: ${{ !cancelled() && hashFiles('site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: play
    if: ${{ !cancelled() && needs.play.outputs.has-page == 'true' }}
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
