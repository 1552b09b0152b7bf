// The rules and timing that our imitations of the sites share. The server fills in `settings`:
//   rows          the [guess, feedback] rows that were played before this page loaded
//   restoreAfter  milliseconds until those rows appear
//   hard, strict  the mode that the site starts in
//   dropEvery     the page ignores every so-manyth key
//   deaf          the page ignores Enter
//   lockedFor     milliseconds for which the page ignores keys after each row

const ROWS = 6;
const WORD_LENGTH = 5;
const STATE_OF_COLOUR = { G: "correct", Y: "present", B: "absent" };
// Matches one lower-case letter of any script, such as "a" or "ı".
const LETTER = /^\p{Ll}$/u;

const game = { row: 0, typed: "", locked: true, over: false, keysPressed: 0 };
game.strict = settings.strict ?? false;
game.hard = settings.hard ?? game.strict;

/** Return a promise that resolves after so many milliseconds. */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Add a word to the server's `notes`, even from a frame or a page that is unloading. */
function report(word) {
  return fetch(`/note?word=${word}`, { mode: "no-cors", keepalive: true });
}

/** Have the server judge the current row. It answers { feedback } or { refusal }. */
async function judgeRow() {
  const { typed, row, hard, strict } = game;
  const response = await fetch(`/judge?word=${typed}&row=${row}&hard=${hard}&strict=${strict}`);
  return response.json();
}

/** Move on to the next row, after one that got this feedback. */
function advanceRow(feedback) {
  game.row += 1;
  game.typed = "";
  game.over = game.row === ROWS || feedback === "G".repeat(WORD_LENGTH);
}

/** Play the current row, and show its colours or its refusal. Keys are ignored meanwhile. */
async function playRow(view) {
  game.locked = true;
  const { feedback, refusal } = await judgeRow();
  if (refusal) {
    view.showMessage(refusal);
  } else {
    await view.showColours(game.row, game.typed, feedback);
    advanceRow(feedback);
    view.afterRow?.();
    await sleep(settings.lockedFor ?? 0);
  }
  game.locked = false;
}

/** Act on a key as a real game would, unless the settings say to lose it. */
function handleKey(view, key) {
  if (game.over && key === "Enter") view.showMessage("Enter after the end");
  if (game.locked || game.over || view.isCovered()) return;

  game.keysPressed += 1;
  if (settings.dropEvery && game.keysPressed % settings.dropEvery === 0) return;

  if (key === "Enter") {
    if (game.typed.length === WORD_LENGTH && !settings.deaf) playRow(view);
  } else if (key === "Backspace") {
    game.typed = game.typed.slice(0, -1);
    view.showLetters(game.row, game.typed);
  } else if (LETTER.test(key)) {
    game.typed = (game.typed + key).slice(0, WORD_LENGTH);
    view.showLetters(game.row, game.typed);
  }
}

/** Show the rows from before this page loaded: the letters first, and the colours later. */
async function restoreRows(view) {
  await sleep(settings.restoreAfter ?? 0);
  for (const [row, [word]] of settings.rows.entries()) {
    view.showLetters(row, word);
  }

  await sleep(400);
  const flips = settings.rows.map(([word, feedback], row) => view.showColours(row, word, feedback));
  await Promise.all(flips);
  for (const [, feedback] of settings.rows) {
    advanceRow(feedback);
  }
}

/**
 * Start the game on a page.
 *
 * `view` draws it, with isCovered(), showLetters(row, word), showColours(row, word, feedback),
 * showMessage(text) and, if it likes, afterRow().
 */
async function startGame(view) {
  document.addEventListener("keydown", (event) => handleKey(view, event.key));
  if (settings.rows.length > 0) await restoreRows(view);
  game.locked = false;
}
