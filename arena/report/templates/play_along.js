const WORDS_SHOWN = 60;
const NEXT_COLOUR = { B: "Y", Y: "G", G: "B" };

/** Let the reader follow an entrant's games by their own colours. Returns the function that shows a view's. */
function offerPlayingAlong(section, { firstRound }, spelling) {
  const [entrant, played, row, next, undo, restart, status, remaining] =
    ["select", "#played", "#guess", "#next", "#undo", "#restart", "[role=status]", "details"].map((each) => section.querySelector(each));
  let all, games, colours; // every game, those that fit, and the reader's colours for each row

  const having = (feedback, depth) => games.filter(({ rows }) => rows[depth]?.feedback.join("") === feedback);

  function paint(button, colour) {
    Object.assign(button, { value: colour, className: `tile ${colour}`, title: COLOURS[colour] });
    button.ariaLabel = `${button.textContent}, ${COLOURS[colour]}`;
  }

  function saying({ rows, secret, forfeit, limit }) {
    const depth = colours.length;
    if (rows[depth]) return [`Guess ${depth + 1} of ${limit}: play `, ...quoted(rows[depth].guess.join("")), "."];
    if (rows[depth - 1]?.guess.join("") === secret) return ["Found ", ...quoted(secret), ` with guess ${depth}.`];
    return [forfeit === undefined ? "No guesses are left." : `It forfeited the game here: ${forfeit}`];
  }

  /** Go as far along these colours as some game does. */
  function show(wanted) {
    [games, colours] = [all, []];
    for (const feedback of wanted) {
      const fitting = having(feedback, colours.length);
      if (!fitting.length) break;
      games = fitting;
      colours.push(feedback);
    }
    const { rows } = games[0];
    const guess = rows[colours.length]?.guess ?? [];
    const refused = guess.length ? wanted[colours.length] : undefined;
    played.replaceChildren(...(colours.length ? [boardOf(rows.slice(0, colours.length), spelling)] : []));
    row.replaceChildren(...guess.map((letter) => element("button", "", spelling.faces[letter])));
    [...row.children].forEach((button, place) => paint(button, refused?.[place] in COLOURS ? refused[place] : "B"));
    status.replaceChildren(...(refused
      ? ["No game here has those colours for ", ...quoted(guess.join("")), `. Check them. If they are right, your secret is not among this page's ${counted(all.length, "word")}.`]
      : saying(games[0])));
    status.classList.toggle("losses", Boolean(refused));
    next.disabled = !guess.length;
    undo.disabled = restart.disabled = !colours.length;
    remaining.open = games.length <= WORDS_SHOWN;
    remaining.firstElementChild.textContent = `${counted(games.length, "word")} left`;
    remaining.lastElementChild.textContent = games.map((game) => game.secret).join(" ");
  }

  function go(wanted) {
    show(wanted);
    writeView({ play: entrant.value, colours: colours.join("-") });
  }

  function goByButton(wanted) {
    go(wanted);
    (row.firstChild ?? restart).focus();
  }

  function takeEntrant() {
    all = firstRound(entrant.selectedOptions[0].dataset.row);
  }

  row.addEventListener("click", ({ target }) => target.value && paint(target, NEXT_COLOUR[target.value]));
  row.addEventListener("keydown", ({ target, key, ctrlKey, metaKey, altKey }) => {
    if (!target.value || ctrlKey || metaKey || altKey || !(key.toUpperCase() in COLOURS)) return;
    paint(target, key.toUpperCase());
    (target.nextSibling ?? next).focus();
  });
  next.addEventListener("click", () => goByButton([...colours, [...row.children].map((button) => button.value).join("")]));
  undo.addEventListener("click", () => goByButton(colours.slice(0, -1)));
  restart.addEventListener("click", () => goByButton([]));
  entrant.addEventListener("change", () => {
    takeEntrant();
    go([]);
  });
  section.hidden = false;

  return (view, hasChanged) => {
    if (!hasChanged("play", "colours")) return;
    const place = [...entrant.options].findIndex((option) => option.value === view.play);
    entrant.selectedIndex = Math.max(place, 0);
    takeEntrant();
    show(place < 0 ? [] : view.colours.toUpperCase().split("-"));
    if (view.play && place < 0) status.prepend("This page cannot play ", ...quoted(view.play), ". ");
    if (view.play) goTo(section);
  };
}
