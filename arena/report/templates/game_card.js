const COLOURS = { G: "right place", Y: "elsewhere", B: "absent" };
const LOST_ROUNDS_NAMED = 8;

/** One game as a card, under its entrant's name. */
function gameCard(name, game, { faces, direction }) {
  const tiles = game.rows.flatMap(({ guess, feedback }) =>
    guess.map((letter, place) => {
      const tile = element("span", `tile ${feedback[place]}`, faces[letter]);
      tile.title = COLOURS[feedback[place]];
      return tile;
    }),
  );
  const board = element("div", "board", ...tiles);
  board.dir = direction;
  board.style.setProperty("--letters", game.rows[0]?.guess.length ?? 1);
  board.setAttribute("role", "img");
  board.setAttribute("aria-label", game.rows.map((row) => row.guess.join("")).join(", ") || "No guess");

  const score = game.won ? element("span", "", `${game.rows.length}/${game.limit}`) : element("span", "losses", `✕/${game.limit}`);
  score.title = game.won ? "won" : "lost";
  const caption = element("figcaption", "", name.cloneNode(true), score);
  const card = element("figure", game.won ? "card" : "card lost", caption, board);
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
