// Starting the page's scripts. Without them the page can still be read, but nothing responds.

/** Bring to life each part that this page has, and keep those parts in step with the address. */
function startPage() {
  const chart = document.querySelector(".trend");
  if (chart) enableTrendChart(chart);

  const data = JSON.parse(document.getElementById("data").textContent);
  const alphabet = { faces: data.faces, typed: data.typed, direction: data.direction };
  // The page of a blind final has no games, and so none of the sections that need them.
  const games = data.games ? new PackedGames(data.games) : null;
  const names = [...document.querySelectorAll("tbody tr:not(.unscored) .name b")];

  const parts = [new SortableTable(document.querySelector("table"))];
  const replaySection = document.getElementById("replay");
  if (replaySection) parts.push(new ReplaySection(replaySection, names, games, alphabet));
  const playAlongSection = document.getElementById("along");
  if (playAlongSection) parts.push(new PlayAlongSection(playAlongSection, games, alphabet));

  followAddress((view, hasChanged) => {
    for (const part of parts) {
      part.showView(view, hasChanged);
    }
  });
}

startPage();
