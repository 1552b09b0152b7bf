// Starting the page's scripts. Without them the page can still be read, but nothing responds.

/** Bring to life each part that this page has, and keep those parts in step with the address. */
function startPage() {
  const chart = document.querySelector(".trend");
  if (chart) enableTrendChart(chart);

  const data = JSON.parse(document.getElementById("data").textContent);
  const parts = [new SortableTable(document.querySelector("table"))];

  // The page of a blind final has no games, and so none of the sections that need them.
  const replaySection = document.getElementById("replay");
  if (replaySection) {
    const games = new PackedGames(data.games);
    const words = new WordList(games, data.alphabet);

    // The parts are drawn from the top down, so that none moves a part that has been scrolled to.
    const playAlongSection = document.getElementById("along");
    if (playAlongSection) parts.push(new PlayAlongSection(playAlongSection, games, words));

    const names = [...document.querySelectorAll("tbody tr:not(.unscored) .name b")];
    parts.push(new ReplaySection(replaySection, names, games, words));
  }

  followAddress((view, hasChanged) => {
    for (const part of parts) {
      part.showView(view, hasChanged);
    }
  });
}

startPage();
