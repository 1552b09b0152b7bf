function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function start() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const names = [...document.querySelectorAll("tbody tr:not(.unscored) .name b")];
  const replay = document.getElementById("replay");
  const showSorting = offerSorting(document.querySelector("table"));
  const showGames = replay && offerReplays(replay, names, data);
  followAddress((view, isOnlySorted) => {
    showSorting(view);
    showGames?.(view, isOnlySorted);
  });
}

start();
