/** Make the word box and the hardest words open games. Returns the function that shows a view's. */
function offerReplays(section, names, { games: packed, faces, typed }) {
  const { secrets, dates, replays } = openGames(packed);
  const [heading, input, round, status, cards] = ["h2", "#word", "#round", "#status", "#games"].map((each) => section.querySelector(each));
  const hardest = [...document.querySelectorAll("[data-word]")];
  const keys = dates.length ? dates : secrets;
  const length = [...secrets[0]].length;
  const style = { faces, direction: section.dataset.direction };

  /** The number of the game that a date or a word names, or -1. A word names its latest day. */
  function gameNamed(text) {
    // Decomposed too, for Korean lists, whose letters are the parts of what is typed.
    const spelt = ["NFC", "NFD"].map((form) => [...text.normalize(form)].map((char) => typed[char] ?? char).join(""));
    const words = [text, ...spelt, text.toLowerCase()];
    return [dates.indexOf(text), ...words.map((word) => secrets.lastIndexOf(word))].find((game) => game >= 0) ?? -1;
  }

  function advice(text) {
    if (dates.length) return [`Type a date from ${dates[0]} to ${dates.at(-1)}, or one of those days' answers.`];
    if ([...text].length < length) return [`Type a word of ${length} letters.`];
    return ["“", element("bdi", "", text), `” is not one of the ${secrets.length.toLocaleString("en")} words played here.`];
  }

  function summary(game, played) {
    const day = dates.length ? ` on ${dates[game]}` : "";
    const lost = `${played.filter((each) => !each.won).length} of ${played.length} lost`;
    const when = round.hidden ? "" : round.value ? ` in round ${round.value}` : " in at least one round";
    return ["Every strategy's game for “", element("bdi", "", secrets[game]), `”${day}: ${lost}${when}.`];
  }

  /** Show what the controls ask for, and return that as a view. */
  function show() {
    const text = input.value.trim();
    const game = gameNamed(text);
    const played = game < 0 ? [] : replays(game, Number(round.value));
    // A page that got shorter would scroll, and move the box from under the reader's hands.
    const { top, height } = cards.getBoundingClientRect();
    cards.style.minHeight = `${Math.max(0, Math.min(height, innerHeight - top))}px`;
    cards.replaceChildren(...played.map((each, row) => gameCard(names[row], each, style)));
    status.replaceChildren(...(game < 0 ? advice(text) : summary(game, played)));
    return { word: "", date: "", [dates.length ? "date" : "word"]: keys[game] ?? "", round: round.value };
  }

  function goToGames() {
    heading.focus({ preventScroll: true });
    section.scrollIntoView();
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
      goToGames();
    });
  }
  section.hidden = false;

  return (view, isOnlySorted) => {
    const key = view.date || view.word;
    input.value = key || hardest[0].dataset.word;
    round.value = view.round;
    if (round.selectedIndex < 0 || round.hidden) round.value = "";
    show();
    if (key && !isOnlySorted) goToGames();
  };
}
