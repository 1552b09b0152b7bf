const [board, message, input, keys, footer] = ["#practice", "#message", "input", "#keys", "footer"].map((each) => document.querySelector(each));
const game = new URLSearchParams(location.search).get("game") ?? "";
const played = [];
const currentTiles = () => [...board.children[played.length].children];
const faceOf = (letter) => faces[letter] ?? letter;

/** The list's letters for what was typed, in whatever case. A Korean syllable may be several. */
function lettersOf(text) {
  return [...text.normalize().replace(/\s/g, "")].flatMap((char) => {
    const parts = [...char.normalize("NFD")].map((part) => typed[part]);
    return typed[char] ?? (parts.every(Boolean) ? parts : char);
  });
}

function say(text, className = "") {
  // What is in quotes may read from the right, and must not take its neighbours with it.
  const parts = text.split(/(?<=")([^"\s]+)(?=")/);
  const isolated = (textContent) => Object.assign(document.createElement("bdi"), { textContent });
  message.replaceChildren(...parts.map((part, place) => (place % 2 ? isolated(part) : part)).filter(Boolean));
  message.className = className;
}

function type(text, isComposing = false) {
  if (input.readOnly) return;
  const tiles = currentTiles();
  const letters = lettersOf(text).slice(0, tiles.length);
  if (!isComposing) input.value = letters.join(""); // That would cut short an accent or a syllable.
  tiles.forEach((tile, place) => {
    tile.dataset.letter = letters[place] ?? "";
    tile.textContent = faceOf(tile.dataset.letter);
  });
  say("");
}

async function animate(tile, transform, duration, delay) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  await tile.animate({ transform }, { duration, delay }).finished;
}

function paint(tile, colour) {
  tile.dataset.colour = colour;
  const key = [...keys.querySelectorAll("button")].find((each) => each.dataset.letter === tile.dataset.letter);
  if (key && !["G", colour === "B" && "Y"].includes(key.dataset.colour)) key.dataset.colour = colour;
}

async function turnOver(tile, colour, place) {
  await animate(tile, ["scaleY(1)", "scaleY(0)"], 140, 150 * place);
  paint(tile, colour);
  await animate(tile, ["scaleY(0)", "scaleY(1)"], 140, 0);
}

async function askServer(guess) {
  // The server knows the mode's rules, and keeps no rows, so it is sent them all.
  const query = new URLSearchParams([["game", game], ...[...played.map((row) => row.guess), guess].map((word) => ["guess", word])]);
  try {
    return await (await fetch(`/?${query}`)).json();
  } catch {
    return { refusal: "arena has stopped. Start it again to play." };
  }
}

async function submit() {
  if (input.readOnly || !input.value) return;
  board.ariaBusy = input.readOnly = true;
  const tiles = currentTiles();
  const guess = tiles.map((tile) => tile.dataset.letter).join("");
  const { feedback, refusal, secret } = await askServer(guess);
  say(refusal ?? "");
  if (feedback) {
    played.push({ guess, feedback, secret });
    sessionStorage.setItem(`game ${game}`, JSON.stringify(played));
    await Promise.all(tiles.map((tile, place) => turnOver(tile, feedback[place], place)));
    input.value = "";
  }
  if (secret) end(secret, tiles);
  else input.readOnly = false;
  board.ariaBusy = false;
}

function end(secret, tiles) {
  const won = played.at(-1).guess === secret;
  const word = [...secret].map(faceOf).join("");
  say(won ? `Found "${word}" in ${played.length}` : `The word was "${word}"`, won ? "won" : "lost");
  document.querySelector("#verb").textContent = won ? "won" : "lost";
  keys.hidden = input.hidden = input.readOnly = true;
  footer.hidden = false;
  message.scrollIntoView({ block: "nearest" });
  if (won) tiles.forEach((tile, place) => animate(tile, ["none", "translateY(-30%)", "none"], 700, 120 * place));
}

/** arena calls this when it is about to close a window that someone may be reading. */
function announceClosing(seconds) {
  document.querySelector("#closing").textContent = `Otherwise this window closes in ${seconds} s.`;
  if (seconds > 1) setTimeout(announceClosing, 1000, seconds - 1);
}

// An input, not key events, so that letters of any script arrive.
input.addEventListener("input", ({ isComposing }) => type(input.value, isComposing));
input.addEventListener("compositionend", () => type(input.value));
input.addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing) submit();
});
// The caret cannot be seen, so it stays at the end.
input.addEventListener("beforeinput", ({ isComposing }) => {
  const { selectionStart, selectionEnd, value } = input;
  if (!isComposing && selectionStart === selectionEnd) input.setSelectionRange(value.length, value.length);
});
keys.addEventListener("click", ({ target }) => {
  if (target.dataset.letter) type(input.value + target.dataset.letter);
  if (target.id === "erase") type([...input.value].slice(0, -1).join(""));
  if (target.id === "enter") submit();
});
// A click anywhere leaves the focus where typing works.
addEventListener("mousedown", (event) => {
  if (input.hidden) return;
  event.preventDefault();
  input.focus();
});
addEventListener("keydown", ({ key }) => key === "Tab" || input.focus(), true);
document.querySelector("#again").addEventListener("click", () => (location.search = `game=${Date.now()}`));
// After a reload, the rows are those that this tab has kept.
for (const row of JSON.parse(sessionStorage.getItem(`game ${game}`)) ?? []) {
  const tiles = currentTiles();
  type(row.guess);
  played.push(row);
  tiles.forEach((tile, place) => paint(tile, row.feedback[place]));
  input.value = "";
  if (row.secret) end(row.secret, tiles);
}
input.focus();
board.dataset.ready = "";
