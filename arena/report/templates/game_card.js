const COLOURS = { G: "right place", Y: "elsewhere", B: "absent" };
const LOST_ROUNDS_NAMED = 8;

function boardOf(rows, { faces, direction }) {
  const tile = (letter, colour) => Object.assign(element("span", `tile ${colour}`, faces[letter]), { title: COLOURS[colour] });
  const tiles = rows.flatMap(({ guess, feedback }) => guess.map((letter, place) => tile(letter, feedback[place])));
  const board = element("div", "board", ...tiles);
  board.dir = direction;
  board.setAttribute("role", "img");
  board.setAttribute("aria-label", rows.map((row) => row.guess.join("")).join(", ") || "No guess");
  return board;
}

/** One game as a card, under its entrant's name. */
function gameCard(name, game, spelling) {
  const score = game.won ? element("span", "", `${game.rows.length}/${game.limit}`) : element("span", "losses", `✕/${game.limit}`);
  score.title = game.won ? "won" : "lost";
  const caption = element("figcaption", "", name.cloneNode(true), score);
  const card = element("figure", game.won ? "card" : "card lost", caption, boardOf(game.rows, spelling));
  if (game.forfeit !== undefined) card.append(element("small", "forfeit", `Forfeited: ${game.forfeit}`));
  if (game.roundCount > 1) card.append(element("small", "", aboutRounds(game)));
  return card;
}

function aboutRounds({ round, roundCount, lostIn }) {
  const shown = `Round ${round} of ${roundCount}.`;
  if (!lostIn.length) return `${shown} Won in all.`;
  if (lostIn.length === roundCount) return `${shown} Lost in all.`;
  const more = lostIn.length - LOST_ROUNDS_NAMED;
  const named = lostIn.slice(0, LOST_ROUNDS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return `${shown} Lost in round${lostIn.length > 1 ? "s" : ""} ${named}.`;
}
