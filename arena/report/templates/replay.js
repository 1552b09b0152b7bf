/** Make the word box and the hardest words open games. Returns the function that shows a view's. */
function offerReplays(section, names, { secrets, dates, allowed, replays }, spelling) {
  const [input, round, status, cards] = ["#word", "#round", "#status", "#games"].map((each) => section.querySelector(each));
  const hardest = [...document.querySelectorAll("[data-word]")];
  const keys = dates.length ? dates : secrets;
  const length = [...secrets[0]].length;

  /** The allowed word that was typed, if there is one. */
  function wordFor(text) {
    // Decomposed too, for Korean lists, whose letters are the parts of what is typed.
    const spelt = ["NFC", "NFD"].map((form) => [...text.normalize(form)].map((char) => spelling.typed[char] ?? char).join(""));
    return [text, ...spelt, text.toLowerCase()].find((word) => allowed.has(word));
  }

  function advice(text, word) {
    const typed = [...text.normalize()].length;
    if (word) return [...quoted(word), ` is an allowed guess, but was not the secret of any of the ${counted(secrets.length, "game")} here.`];
    if (dates.length && /^\d|^$/.test(text)) return [`Type one of the dates from ${dates[0]} to ${dates.at(-1)}, or one of those days' answers.`];
    if (!typed) return [`Type a word of ${length} letters.`];
    if (typed === length) return [...quoted(text), " is not an allowed word."];
    return [...quoted(text), ` is too ${typed < length ? "short" : "long"}. Type a word of ${length} letters.`];
  }

  function summary(games, played) {
    const days = dates.length ? ` on ${games.map((game) => dates[game]).join(" and ")}` : "";
    const lost = `${played.filter((each) => !each.won).length} of ${played.length} lost`;
    const when = round.hidden ? "" : round.value ? ` in round ${round.value}` : " in at least one round";
    return ["Every strategy's game for ", ...quoted(secrets[games[0]]), `${days}: ${lost}${when}.`];
  }

  /** Show what the controls ask for, and return that as a view. A word may have had several days. */
  function show() {
    const text = input.value.trim();
    const word = wordFor(text);
    const games = [...keys.keys()].filter((game) => dates[game] === text || secrets[game] === word);
    const played = games.map((game) => replays(game, Number(round.value)));
    // A page that got shorter would scroll, and move the box from under the reader's hands.
    const { top, height } = cards.getBoundingClientRect();
    cards.style.minHeight = `${Math.max(0, Math.min(height, innerHeight - top))}px`;
    cards.replaceChildren();
    for (const [place, game] of games.entries()) {
      if (games.length > 1) cards.append(element("h3", "", dates[game]));
      cards.append(...played[place].map((each, row) => gameCard(names[row], each, spelling)));
    }
    status.replaceChildren(...(games.length ? summary(games, played.flat()) : advice(text, word)));
    const date = games.length === 1 && dates[games[0]];
    return { word: date ? "" : (secrets[games[0]] ?? ""), date: date || "", round: round.value };
  }

  for (const control of [input, round]) {
    control.addEventListener("input", () => writeView(show(), { isEdit: true }));
    control.addEventListener("blur", endEdit);
  }
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    writeView(show(), { isEdit: true });
    endEdit();
  });
  section.querySelector("#surprise").addEventListener("click", () => {
    input.value = keys[Math.floor(Math.random() * keys.length)];
    writeView(show());
  });
  for (const button of hardest) {
    button.disabled = false;
    button.addEventListener("click", () => {
      input.value = button.dataset.word;
      round.value = ""; // The button counts the losses of every round.
      writeView(show());
      goTo(section);
    });
  }
  section.hidden = false;

  return (view, hasChanged) => {
    const key = view.date || view.word;
    input.value = key || hardest[0].dataset.word;
    round.value = view.round;
    if (round.selectedIndex < 0 || round.hidden) round.value = "";
    show();
    if (key && hasChanged("word", "date", "round")) goTo(section);
  };
}
