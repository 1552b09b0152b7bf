function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const quoted = (word) => ["“", element("bdi", "", word), "”"];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function goTo(section) {
  section.querySelector("h2").focus({ preventScroll: true });
  section.scrollIntoView();
}

function start() {
  const { games: packed, ...spelling } = JSON.parse(document.getElementById("data").textContent);
  const games = packed && openGames(packed);
  const names = [...document.querySelectorAll("tbody tr:not(.unscored) .name b")];
  const [replay, along] = ["replay", "along"].map((id) => document.getElementById(id));
  const parts = [
    offerSorting(document.querySelector("table")),
    replay && offerReplays(replay, names, games, spelling),
    along && offerPlayingAlong(along, games, spelling),
  ];
  followAddress((view, hasChanged) => parts.forEach((show) => show?.(view, hasChanged)));
}

start();
