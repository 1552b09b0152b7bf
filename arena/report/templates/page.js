const { words, secrets, dates, limit, entrants } = JSON.parse(document.getElementById("data").textContent);
const COLOURS = { G: "right place", Y: "elsewhere", B: "absent" };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function makeSortable(heading) {
  heading.replaceChildren(element("button", "", heading.textContent));
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const value = (row) => row.cells[heading.cellIndex].dataset.value;
    const order = heading.dataset.sort === "text" ? (a, b) => a.localeCompare(b) : (a, b) => a - b;
    const scored = [...body.querySelectorAll("tr:not(.failed)")];
    body.prepend(...scored.sort((a, b) => sign * order(value(a), value(b))));
  });
}

function compare(secret, guess) {
  const unmatched = secret.filter((letter, place) => letter !== guess[place]);
  return guess.map((letter, place) => {
    if (letter === secret[place]) return "G";
    if (!unmatched.includes(letter)) return "B";
    unmatched.splice(unmatched.indexOf(letter), 1);
    return "Y";
  });
}

function game(entrant, number) {
  const secret = [...words[number]];
  const misses = entrant.games.split(";")[number].split(",").filter(Boolean);
  const forfeit = entrant.forfeits[number];
  const won = misses.length < limit && !forfeit;
  const guesses = [...misses.map((hex) => [...words[parseInt(hex, 16)]]), ...(won ? [secret] : [])];
  const board = element("div", "board");
  board.style.setProperty("--letters", secret.length);
  for (const guess of guesses) {
    compare(secret, guess).forEach((colour, place) => {
      const tile = element("span", `tile ${colour}`, guess[place]);
      tile.title = COLOURS[colour];
      board.append(tile);
    });
  }
  board.role = "img";
  board.ariaLabel = guesses.map((guess) => guess.join("")).join(", ");
  const score = element("span", won ? "" : "losses", `${won ? guesses.length : "✕"}/${limit}`);
  const caption = element("figcaption", "", element("b", "", entrant.name), score);
  const remark = entrant.rounds > 1 ? [element("small", "", `round 1 of ${entrant.rounds}`)] : [];
  if (forfeit) remark.push(element("small", "forfeit", `Forfeited: ${forfeit}`));
  return element("figure", "card", caption, board, ...remark);
}

function offerReplays(section) {
  const [input, status, games] = ["#word", "#status", "#games"].map((id) => section.querySelector(id));
  const length = [...words[0]].length;

  function show(text = input.value) {
    if (text !== input.value) input.value = text;
    const typed = text.trim();
    const forms = [typed, typed.normalize().toLowerCase(), typed.toLocaleLowerCase("tr"), typed.normalize("NFD")];
    const places = forms.map((form) => words.lastIndexOf(form, secrets - 1)); // a word's latest day
    const number = [dates.indexOf(typed), ...places].find((n) => n >= 0);
    const found = number !== undefined;
    games.replaceChildren(...(found ? entrants.map((entrant) => game(entrant, number)) : []));
    status.textContent = found ? `Every strategy's game for “${words[number]}”${dates.length ? ` on ${dates[number]}` : ""}.`
      : dates.length ? `Type a date from ${dates[0]} to ${dates.at(-1)}, or one of those days' answers.`
      : [...typed].length < length ? `Type a word of ${length} letters.`
      : `“${typed}” is not one of the ${secrets.toLocaleString("en")} words played here.`;
  }

  input.addEventListener("input", () => show());
  input.form.addEventListener("submit", (event) => event.preventDefault());
  section.querySelector("#surprise").addEventListener("click", () => show((dates.length ? dates : words)[Math.floor(Math.random() * secrets)]));
  const hardest = document.querySelectorAll("[data-word]");
  for (const button of hardest) {
    button.disabled = false;
    button.addEventListener("click", () => {
      show(button.dataset.word);
      section.scrollIntoView();
    });
  }
  section.hidden = false;
  show(hardest[0].dataset.word);
}

document.querySelectorAll("th[data-sort]").forEach(makeSortable);
document.querySelectorAll("#replay").forEach(offerReplays);
