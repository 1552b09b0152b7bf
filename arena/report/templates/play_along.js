// Playing along: the page gives an entrant's guess, the reader gives the colours that it got in
// their own game, and the page gives the next guess. It looks these up in the entrant's stored games.

// The list of the words that are left is open while it has no more than this many.
const MOST_WORDS_SHOWN = 60;
// What a tile turns to when it is tapped.
const NEXT_COLOUR = { B: "Y", Y: "G", G: "B" };

/**
 * Give a tile of the guess a colour, for the eye and for a screen reader.
 * @param {HTMLButtonElement} tile
 * @param {string} colour "G", "Y" or "B".
 */
function paintTile(tile, colour) {
  tile.value = colour;
  tile.className = `tile ${colour}`;
  tile.title = COLOUR_MEANINGS[colour];
  tile.ariaLabel = `${tile.textContent}, ${COLOUR_MEANINGS[colour]}`;
}

/**
 * Tell a reader who is playing along what to guess next, or how the game ended.
 * @param {PlayedGame} game A stored game that has the reader's colours so far.
 * @param {number} guessCount How many guesses the reader has played.
 * @returns {Content}
 */
function describeNextStep(game, guessCount) {
  const guesses = game.rows.map((row) => row.guess.join(""));
  if (guessCount < guesses.length) {
    return [`Guess ${guessCount + 1} of ${game.limit}: play `, ...quoted(guesses[guessCount]), "."];
  }
  if (guesses.at(-1) === game.secret) {
    return ["Found ", ...quoted(game.secret), ` with guess ${guessCount}.`];
  }
  if (game.forfeit !== undefined) return [`It forfeited the game here: ${game.forfeit}`];
  return ["No guesses are left."];
}

/** The section in which the reader follows a consistent entrant, by the colours of their own game. */
class PlayAlongSection {
  /**
   * @param {HTMLElement} section
   * @param {PackedGames} games
   * @param {Alphabet} alphabet
   */
  constructor(section, games, alphabet) {
    this.section = section;
    this.games = games;
    this.alphabet = alphabet;

    this.entrantMenu = section.querySelector("select");
    this.playedRows = section.querySelector("#played");
    this.guessRow = section.querySelector("#guess");
    this.nextButton = section.querySelector("#next");
    this.undoButton = section.querySelector("#undo");
    this.restartButton = section.querySelector("#restart");
    this.status = section.querySelector("[role=status]");
    this.wordsLeft = section.querySelector("details");

    // All the games of the entrant that is being followed.
    this.entrantGames = [];
    // The reader's colours for each guess so far, such as ["BYBBG", "GGBBG"].
    this.feedbacks = [];

    this.listenToTiles();
    this.listenToControls();
    section.hidden = false;
  }

  /** Let the reader colour the tiles of the guess, by tapping them or by typing G, Y or B. */
  listenToTiles() {
    // Only a tile has a value. An event may also come from the row between the tiles.
    this.guessRow.addEventListener("click", ({ target }) => {
      if (target.value) paintTile(target, NEXT_COLOUR[target.value]);
    });

    this.guessRow.addEventListener("keydown", (event) => {
      const tile = event.target;
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!tile.value || isShortcut) return;

      const colour = event.key.toUpperCase();
      if (!(colour in COLOUR_MEANINGS)) return;
      paintTile(tile, colour);
      const nextControl = tile.nextSibling ?? this.nextButton;
      nextControl.focus();
    });
  }

  /** Make the buttons step through the game, and the menu start again with another entrant. */
  listenToControls() {
    this.nextButton.addEventListener("click", () => {
      const colours = [...this.guessRow.children].map((tile) => tile.value);
      this.moveAndFocus([...this.feedbacks, colours.join("")]);
    });
    this.undoButton.addEventListener("click", () => this.moveAndFocus(this.feedbacks.slice(0, -1)));
    this.restartButton.addEventListener("click", () => this.moveAndFocus([]));
    this.entrantMenu.addEventListener("change", () => {
      this.loadChosenEntrant();
      this.moveTo([]);
    });
  }

  /**
   * Show the entrant and the position that the address asks for. If the menu does not offer that
   * entrant, say so, and start a game with the first that it does.
   * @param {View} view
   * @param {HasChanged} hasChanged
   */
  showView(view, hasChanged) {
    if (!hasChanged("play", "colours")) return;

    const options = [...this.entrantMenu.options];
    const optionIndex = options.findIndex((option) => option.value === view.play);
    const isOffered = optionIndex >= 0;
    this.entrantMenu.selectedIndex = isOffered ? optionIndex : 0;
    this.loadChosenEntrant();
    this.showPosition(isOffered ? view.colours.toUpperCase().split("-") : []);

    if (!view.play) return;
    if (!isOffered) this.status.prepend("This page cannot play ", ...quoted(view.play), ". ");
    goToSection(this.section);
  }

  /** Unpack the first round of the entrant that is chosen in the menu. */
  loadChosenEntrant() {
    const entrantIndex = Number(this.entrantMenu.selectedOptions[0].dataset.row);
    this.entrantGames = this.games.firstRound(entrantIndex);
  }

  /**
   * Show the position after these colours, and put it in the address.
   * @param {string[]} feedbacks
   */
  moveTo(feedbacks) {
    this.showPosition(feedbacks);
    writeView({ play: this.entrantMenu.value, colours: this.feedbacks.join("-") });
  }

  /**
   * Move to the position after these colours, and give the focus to what the reader needs next:
   * the first tile of the guess, or the Restart button if the game is over.
   * @param {string[]} feedbacks
   */
  moveAndFocus(feedbacks) {
    this.moveTo(feedbacks);
    const nextControl = this.guessRow.firstChild ?? this.restartButton;
    nextControl.focus();
  }

  /**
   * Follow the reader's colours as far as some stored game has them, and keep those in `feedbacks`.
   * @param {string[]} wantedFeedbacks
   * @returns {PlayedGame[]} The games that have all the colours that were kept.
   */
  followFeedbacks(wantedFeedbacks) {
    let games = this.entrantGames;
    this.feedbacks = [];
    for (const [depth, feedback] of wantedFeedbacks.entries()) {
      const fitting = games.filter((game) => game.rows[depth]?.feedback.join("") === feedback);
      if (fitting.length === 0) break;
      games = fitting;
      this.feedbacks.push(feedback);
    }
    return games;
  }

  /**
   * Draw the position after these colours. If no stored game has the colours of some row, stop
   * before that row, and leave them on the tiles for the reader to correct.
   * @param {string[]} wantedFeedbacks
   */
  showPosition(wantedFeedbacks) {
    const games = this.followFeedbacks(wantedFeedbacks);
    const guessCount = this.feedbacks.length;
    // The entrant is consistent, so all these games have the same guesses up to the next one.
    const game = games[0];
    const nextGuess = game.rows[guessCount]?.guess ?? [];
    const isOver = nextGuess.length === 0;
    const rejectedFeedback = isOver ? "" : (wantedFeedbacks[guessCount] ?? "");

    this.playedRows.replaceChildren();
    if (guessCount > 0) {
      this.playedRows.append(makeTileGrid(game.rows.slice(0, guessCount), this.alphabet));
    }
    this.showGuess(nextGuess, rejectedFeedback);

    if (rejectedFeedback) {
      this.status.replaceChildren(...this.explainRejection(nextGuess.join("")));
    } else {
      this.status.replaceChildren(...describeNextStep(game, guessCount));
    }
    this.status.classList.toggle("losses", rejectedFeedback !== "");

    this.nextButton.disabled = isOver;
    this.undoButton.disabled = guessCount === 0;
    this.restartButton.disabled = guessCount === 0;
    this.showWordsLeft(games);
  }

  /**
   * Draw a guess as tiles that the reader can colour.
   * @param {string[]} guess Its letters.
   * @param {string} feedback The colours to start with. A tile that gets none from this is grey.
   */
  showGuess(guess, feedback) {
    this.guessRow.replaceChildren();
    for (const [place, letter] of guess.entries()) {
      const tile = makeElement("button", "", this.alphabet.faces[letter]);
      const colour = feedback[place];
      paintTile(tile, colour in COLOUR_MEANINGS ? colour : "B");
      this.guessRow.append(tile);
    }
  }

  /**
   * Tell the reader that no stored game has the colours that they gave for a guess.
   * @param {string} guess
   * @returns {Content}
   */
  explainRejection(guess) {
    const words = counted(this.entrantGames.length, "word");
    return [
      "No game here has those colours for ",
      ...quoted(guess),
      `. Check them. If they are right, your secret is not among this page's ${words}.`,
    ];
  }

  /**
   * List the secrets that still fit the reader's colours. A long list starts folded.
   * @param {PlayedGame[]} games The games that still fit.
   */
  showWordsLeft(games) {
    const secrets = games.map((game) => game.secret);
    this.wordsLeft.open = secrets.length <= MOST_WORDS_SHOWN;
    this.wordsLeft.querySelector("summary").textContent = `${counted(secrets.length, "word")} left`;
    this.wordsLeft.querySelector("code").textContent = secrets.join(" ");
  }
}
