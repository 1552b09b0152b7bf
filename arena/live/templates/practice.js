// The practice page's game. The server, in web/practice.py, holds the secret and judges each guess.
//
// practice.html defines two tables before this script:
//   FACE_OF_LETTER       what each of the word list's letters looks like on a tile
//   LETTER_OF_CHARACTER  the list's letter for each character that a person may type

const FLIP_HALF_MILLISECONDS = 140;
const FLIP_STAGGER_MILLISECONDS = 150;
const JUMP_MILLISECONDS = 700;
const JUMP_STAGGER_MILLISECONDS = 120;

// Matches a word between double quotes, without the quotes: WORD in: The word was "WORD"
const QUOTED_WORD = /(?<=")([^"\s]+)(?=")/;

const board = document.querySelector("#practice");
const messageBox = document.querySelector("#message");
const keyboard = document.querySelector("#keys");
const footer = document.querySelector("footer");
// Typing goes to this invisible field, and not by key events, so that letters of any script arrive.
const input = document.querySelector("input");

// The entrant's game has no name. Each game of a person's has one, in the page's address.
const gameName = new URLSearchParams(location.search).get("game") ?? "";
const storageKey = `game ${gameName}`;

/** The rows so far, as { guess, feedback, secret }. Only the row that ends the game has a secret. */
const playedRows = [];

// Showing letters, colours and messages.

/** Return the tiles of the first row that has not been played. */
function currentTiles() {
  const row = board.children[playedRows.length];
  return [...row.children];
}

/** Return what a letter looks like on a tile, which is usually its capital. */
function faceOf(letter) {
  return FACE_OF_LETTER[letter] ?? letter;
}

/** Return the word list's letters for one typed character. A Korean syllable may be several. */
function lettersOfCharacter(character) {
  if (LETTER_OF_CHARACTER[character]) return [LETTER_OF_CHARACTER[character]];

  const parts = [...character.normalize("NFD")];
  const letters = parts.map((part) => LETTER_OF_CHARACTER[part]);
  return letters.every(Boolean) ? letters : [character];
}

/** Return the word list's letters for a typed text, in whatever case, without its spaces. */
function lettersOf(text) {
  const characters = [...text.normalize()].filter((character) => character.trim() !== "");
  return characters.flatMap(lettersOfCharacter);
}

/** Show a message above the board, or clear it with "". The class may be "won" or "lost". */
function showMessage(text, className = "") {
  messageBox.replaceChildren();
  messageBox.className = className;

  // Splitting leaves the quoted words at the odd places.
  for (const [place, part] of text.split(QUOTED_WORD).entries()) {
    if (place % 2 === 1) {
      // The word may read from the right, and must not take its neighbours with it.
      const isolatedWord = document.createElement("bdi");
      isolatedWord.textContent = part;
      messageBox.append(isolatedWord);
    } else if (part) {
      messageBox.append(part);
    }
  }
}

/**
 * Make the current row show a text, as far as it fits, unless typing is switched off.
 *
 * `isComposing` means that the person is midway through typing an accent or a syllable.
 */
function fillRow(text, isComposing = false) {
  if (input.readOnly) return;

  const tiles = currentTiles();
  const letters = lettersOf(text).slice(0, tiles.length);
  // Changing the field's value would cut short what is being composed.
  if (!isComposing) input.value = letters.join("");

  for (const [place, tile] of tiles.entries()) {
    const letter = letters[place] ?? "";
    tile.dataset.letter = letter;
    tile.textContent = faceOf(letter);
  }
  showMessage("");
}

/** Colour a tile, and also its letter's key unless that already shows a better colour. */
function colourTile(tile, colour) {
  tile.dataset.colour = colour;

  const keys = [...keyboard.querySelectorAll("button")];
  const key = keys.find((button) => button.dataset.letter === tile.dataset.letter);
  if (!key) return;
  if (key.dataset.colour === "G") return;
  if (key.dataset.colour === "Y" && colour === "B") return;
  key.dataset.colour = colour;
}

/** Move a tile through some CSS transforms, unless the person prefers less motion. */
async function animateTile(tile, transforms, duration, delay) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  await tile.animate({ transform: transforms }, { duration, delay }).finished;
}

/** Turn a tile over to show its colour. Tiles later in the row start later. */
async function flipTile(tile, colour, place) {
  const delay = FLIP_STAGGER_MILLISECONDS * place;
  await animateTile(tile, ["scaleY(1)", "scaleY(0)"], FLIP_HALF_MILLISECONDS, delay);
  colourTile(tile, colour);
  await animateTile(tile, ["scaleY(0)", "scaleY(1)"], FLIP_HALF_MILLISECONDS, 0);
}

// Playing.

/** Have the server judge a guess. It answers { refusal }, { feedback } or { feedback, secret }. */
async function askServer(guess) {
  // The server knows the mode's rules but keeps no rows, so it is sent them all.
  const query = new URLSearchParams({ game: gameName });
  for (const row of playedRows) {
    query.append("guess", row.guess);
  }
  query.append("guess", guess);

  try {
    const response = await fetch(`/?${query}`);
    return await response.json();
  } catch {
    return { refusal: "arena has stopped. Start it again to play." };
  }
}

/** Play the current row, and show its colours or why it is refused. Typing waits meanwhile. */
async function submitRow() {
  if (input.readOnly || !input.value) return;
  input.readOnly = true;
  board.ariaBusy = "true";

  const tiles = currentTiles();
  const guess = tiles.map((tile) => tile.dataset.letter).join("");
  const { feedback, refusal, secret } = await askServer(guess);
  showMessage(refusal ?? "");

  if (feedback) {
    playedRows.push({ guess, feedback, secret });
    sessionStorage.setItem(storageKey, JSON.stringify(playedRows));
    const flips = tiles.map((tile, place) => flipTile(tile, feedback[place], place));
    await Promise.all(flips);
    input.value = "";
  }

  if (secret) {
    endGame(secret, tiles);
  } else {
    input.readOnly = false;
  }
  board.ariaBusy = "false";
}

/** Announce the win or the loss, and offer another game in place of the keys. */
function endGame(secret, lastTiles) {
  const isWon = playedRows.at(-1).guess === secret;
  const word = [...secret].map(faceOf).join("");
  if (isWon) {
    showMessage(`Found "${word}" in ${playedRows.length}`, "won");
  } else {
    showMessage(`The word was "${word}"`, "lost");
  }
  document.querySelector("#verb").textContent = isWon ? "won" : "lost";

  input.readOnly = true;
  input.hidden = true;
  keyboard.hidden = true;
  footer.hidden = false;
  messageBox.scrollIntoView({ block: "nearest" });

  if (!isWon) return;
  for (const [place, tile] of lastTiles.entries()) {
    const delay = JUMP_STAGGER_MILLISECONDS * place;
    animateTile(tile, ["none", "translateY(-30%)", "none"], JUMP_MILLISECONDS, delay);
  }
}

/** Put back the rows that this tab has kept, so that a reload does not lose the game. */
function restoreRows() {
  const keptRows = JSON.parse(sessionStorage.getItem(storageKey)) ?? [];
  for (const row of keptRows) {
    const tiles = currentTiles();
    fillRow(row.guess);
    playedRows.push(row);
    for (const [place, tile] of tiles.entries()) {
      colourTile(tile, row.feedback[place]);
    }
    input.value = "";
    if (row.secret) endGame(row.secret, tiles);
  }
}

/** Count down the seconds until the window closes. arena calls this, as someone may be reading. */
function announceClosing(seconds) {
  document.querySelector("#closing").textContent = `Otherwise this window closes in ${seconds} s.`;
  if (seconds > 1) setTimeout(announceClosing, 1000, seconds - 1);
}

// Keys and clicks.

/** Play the row when Enter is pressed, unless that Enter only ends a composition. */
function submitOnEnter(event) {
  if (event.key === "Enter" && !event.isComposing) submitRow();
}

/** Move the caret to the end of the field before each input, since the caret cannot be seen. */
function keepCaretAtEnd(event) {
  const hasSelection = input.selectionStart !== input.selectionEnd;
  if (event.isComposing || hasSelection) return;
  input.setSelectionRange(input.value.length, input.value.length);
}

/** Act on a click on one of the keys on the screen. */
function pressScreenKey(event) {
  const key = event.target;
  if (key.dataset.letter) {
    fillRow(input.value + key.dataset.letter);
  } else if (key.id === "erase") {
    const remainingLetters = [...input.value].slice(0, -1);
    fillRow(remainingLetters.join(""));
  } else if (key.id === "enter") {
    submitRow();
  }
}

/** Keep the focus where typing works, wherever the person clicks during the game. */
function keepFocusOnClick(event) {
  if (input.hidden) return;
  event.preventDefault();
  input.focus();
}

/** Bring the focus back to where typing works, on any key but Tab. */
function refocusOnKey(event) {
  if (event.key !== "Tab") input.focus();
}

/** Go to a game of the person's own. The server draws a secret for each new name. */
function startNewGame() {
  location.search = `game=${Date.now()}`;
}

input.addEventListener("input", (event) => fillRow(input.value, event.isComposing));
input.addEventListener("compositionend", () => fillRow(input.value));
input.addEventListener("keydown", submitOnEnter);
input.addEventListener("beforeinput", keepCaretAtEnd);
keyboard.addEventListener("click", pressScreenKey);
addEventListener("mousedown", keepFocusOnClick);
addEventListener("keydown", refocusOnKey, { capture: true });
document.querySelector("#again").addEventListener("click", startNewGame);

restoreRows();
input.focus();
board.dataset.ready = ""; // the site plugin's marker waits for this
