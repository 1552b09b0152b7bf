// Drawing a game: its grid of tiles, and the card that holds the grid.

/**
 * How the letters of the page's words are shown and typed.
 * @typedef {object} Alphabet
 * @property {Object<string, string>} faces What each letter's tile shows.
 * @property {Object<string, string>} typed The letter that each typed character stands for.
 * @property {Object<string, string>} finals How some letters are written at the end of a word.
 * @property {string} direction "ltr" or "rtl".
 */

const COLOUR_MEANINGS = { G: "right place", Y: "elsewhere", B: "absent" };
const MOST_LOST_ROUNDS_NAMED = 8;

/**
 * Make a grid of coloured tiles for these guesses. A screen reader hears the words.
 * @param {GuessRow[]} rows
 * @param {WordList} words
 * @returns {HTMLElement}
 */
function makeTileGrid(rows, words) {
  const { alphabet } = words;
  const grid = makeElement("div", "board");
  for (const { guess, feedback } of rows) {
    for (const [place, letter] of guess.entries()) {
      const colour = feedback[place];
      const tile = makeElement("span", `tile ${colour}`, alphabet.faces[letter]);
      tile.title = COLOUR_MEANINGS[colour];
      grid.append(tile);
    }
  }

  const guesses = rows.map((row) => words.written(row.guess.join("")));
  grid.dir = alphabet.direction;
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", guesses.join(", ") || "No guess");
  return grid;
}

/**
 * Make a card that shows one game under its entrant's name and its score.
 * @param {HTMLElement} name The entrant's name in the table, which is copied.
 * @param {Replay} replay
 * @param {WordList} words
 * @returns {HTMLElement}
 */
function makeGameCard(name, replay, words) {
  const { game } = replay;
  const caption = makeElement("figcaption", "", name.cloneNode(true), makeScore(replay));
  const className = replay.won ? "card" : "card lost";
  const card = makeElement("figure", className, caption, makeTileGrid(game.rows, words));

  if (game.forfeit !== undefined) {
    card.append(makeElement("small", "forfeit", `Forfeited: ${game.forfeit}`));
  }
  if (replay.roundCount > 1) {
    card.append(makeElement("small", "", describeRounds(replay)));
  }
  return card;
}

/**
 * Make a game's score for its card: "4/6" if it was won, and "✕/6" if it was lost.
 * @param {Replay} replay
 * @returns {HTMLElement}
 */
function makeScore({ game, won }) {
  const guesses = won ? game.rows.length : "✕";
  const score = makeElement("span", won ? "" : "losses", `${guesses}/${game.limit}`);
  score.title = won ? "won" : "lost";
  return score;
}

/**
 * Say which round a card shows, and in which its game was lost: "Round 2 of 10. Lost in rounds 2, 7."
 * @param {Replay} replay
 * @returns {string}
 */
function describeRounds({ round, roundCount, lostRounds }) {
  const shown = `Round ${round} of ${roundCount}.`;
  if (lostRounds.length === 0) return `${shown} Won in all.`;
  if (lostRounds.length === roundCount) return `${shown} Lost in all.`;

  let list = lostRounds.slice(0, MOST_LOST_ROUNDS_NAMED).join(", ");
  const unnamedCount = lostRounds.length - MOST_LOST_ROUNDS_NAMED;
  if (unnamedCount > 0) list += ` and ${unnamedCount} more`;

  const noun = lostRounds.length > 1 ? "rounds" : "round";
  return `${shown} Lost in ${noun} ${list}.`;
}
