// Playing along: the page gives an entrant's guess, the reader gives the colours that it got in
// their own game, and the page gives the next guess. It looks these up in the entrant's stored games.
// Where those end, it lists the words that still fit, and the reader picks one.

// Two taps are a double tap if they are closer than this, in milliseconds and in pixels.
const DOUBLE_TAP = { time: 500, distance: 20 };

/**
 * Whether a button was pressed with a key, and not tapped or clicked.
 * @param {MouseEvent} event
 * @returns {boolean}
 */
function isFromKeyboard(event) {
  return event.detail === 0;
}

/** The section in which the reader follows a consistent entrant, by the colours of their own game. */
class PlayAlongSection {
  /**
   * @param {HTMLElement} section
   * @param {PackedGames} games
   * @param {WordList} words
   */
  constructor(section, games, words) {
    this.section = section;
    this.games = games;
    this.words = words;
    this.guessLimit = games.packed.limit;

    this.entrantMenu = section.querySelector("select");
    this.wordBox = section.querySelector("input");
    this.nextButton = section.querySelector("#next");
    this.undoButton = section.querySelector("#undo");
    this.restartButton = section.querySelector("#restart");
    this.status = section.querySelector("[role=status]");
    this.advice = section.querySelector("#advice");

    const guessRow = section.querySelector("#guess");
    this.hand = new RowInHand(guessRow, this.nextButton, () => this.showEdit());
    const lists = section.querySelector("#fitting");
    this.fittingWords = new FittingWords(lists, words, (text) => this.pickWord(text));

    // Whether the reader has changed the row in hand since it was dealt. If so, Undo clears it.
    this.isEdited = false;
    // The rows that Restart has just removed, for Undo to bring back.
    this.rowsBeforeRestart = [];
    // The click that added the last row.
    this.lastTap = null;

    this.listenToControls();
    section.hidden = false;
  }

  /** Make the buttons step through the game, and the box and the menu change what is played. */
  listenToControls() {
    // A new row takes the place of the button that added it, and must not get the second tap.
    const ignoreSecondTap = (event) => {
      if (!this.isSecondTap(event)) return;
      event.stopPropagation();
      event.preventDefault(); // or the press would move the focus
    };
    this.section.addEventListener("mousedown", ignoreSecondTap, { capture: true });
    this.section.addEventListener("click", ignoreSecondTap, { capture: true });

    this.nextButton.addEventListener("click", (event) => this.confirmRow(event));
    this.undoButton.addEventListener("click", () => this.undo());
    this.restartButton.addEventListener("click", () => {
      this.rowsBeforeRestart = this.game.rows;
      this.game.rows = [];
      this.showChangedGame();
    });
    this.entrantMenu.addEventListener("change", () => {
      // The rows are those of the reader's real game, whoever is followed.
      this.followChosenEntrant(this.game.rows);
      this.showPosition();
      this.writeAddress();
    });

    this.wordBox.addEventListener("input", () => this.showEdit());
    this.wordBox.addEventListener("focus", () => this.wordBox.select());
    this.wordBox.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.nextButton.disabled) this.hand.element.focus();
    });
  }

  /**
   * Whether a click is the second half of a double tap on "Next guess".
   * @param {MouseEvent} event
   * @returns {boolean}
   */
  isSecondTap(event) {
    if (!this.lastTap || isFromKeyboard(event)) return false;

    const time = event.timeStamp - this.lastTap.timeStamp;
    const distance = Math.hypot(event.x - this.lastTap.x, event.y - this.lastTap.y);
    return time < DOUBLE_TAP.time && distance < DOUBLE_TAP.distance;
  }

  /**
   * Show the entrant and the position that the address asks for, or as much of that as makes sense.
   * @param {View} view
   * @param {HasChanged} hasChanged
   */
  showView(view, hasChanged) {
    if (hasChanged("play", "guesses", "colours")) this.loadView(view);

    // Each move clears the address's word. So if it has one, the reader went to that word last.
    const isWanted = view.play && !view.word && !view.date;
    if (isWanted && hasChanged("play", "guesses", "colours", "word", "date")) {
      goToSection(this.section);
    }
  }

  /**
   * Replace the game with the one in an address, and tell the reader if that makes no sense.
   * @param {View} view
   */
  loadView(view) {
    const options = [...this.entrantMenu.options];
    const optionIndex = options.findIndex((option) => option.value === view.play);
    const isOffered = optionIndex >= 0;
    this.entrantMenu.selectedIndex = isOffered ? optionIndex : 0;
    this.followChosenEntrant([]);
    const isLinkWhole = isOffered && this.game.playView(view) && !isAddressCutOff();
    this.showPosition();

    if (!view.play) return;
    if (!isOffered) this.status.prepend("This page cannot play ", ...quoted(view.play), ". ");
    if (!isLinkWhole) this.status.prepend(BROKEN_LINK);
  }

  /**
   * Follow the entrant that is chosen in the menu.
   * @param {GuessRow[]} rows The rows that the reader has played so far.
   */
  followChosenEntrant(rows) {
    const entrantIndex = Number(this.entrantMenu.selectedOptions[0].dataset.row);
    const storedGames = this.games.firstRound(entrantIndex);
    this.game = new ReaderGame(this.words, this.section.dataset.mode, storedGames);
    this.game.rows = rows;
  }

  /**
   * Add the row in hand to the game, or tell the reader that no word gives its colours.
   * @param {MouseEvent} event The click on "Next guess".
   */
  confirmRow(event) {
    if (!this.game.play(this.wordBox.value.trim(), this.hand.feedback)) {
      this.showEdit(); // so that Undo clears this row, and not the one before
      this.say(["No allowed word gives these colours. Check this row and those above it."], true);
      this.hand.element.focus();
      return;
    }

    this.lastTap = event;
    this.rowsBeforeRestart = [];
    this.showChangedGame();
    // A reader at a keyboard must now type a word. On a phone, the box would hide the words to pick.
    if (isFromKeyboard(event) && !this.wordBox.value) this.wordBox.focus();
  }

  /** Take back the reader's last step: a change to the row in hand, a row, or a restart. */
  undo() {
    if (this.isEdited) {
      this.showChangedGame();
    } else if (this.game.rows.length > 0) {
      this.showChangedGame(this.game.rows.pop());
    } else {
      this.game.rows = this.rowsBeforeRestart.splice(0);
      this.showChangedGame();
    }
  }

  /**
   * Show the game's position, put it in the address, and make the row in hand ready for typing.
   * @param {GuessRow} [row] As for `showPosition`.
   */
  showChangedGame(row) {
    this.showPosition(row);
    this.writeAddress();
    // The focus goes to the row, not to a button, so that pressing Enter again does nothing.
    this.hand.element.focus();
  }

  /** Put the entrant and the rows in the address, in place of any word whose games were shown. */
  writeAddress() {
    writeView({ play: this.entrantMenu.value, ...this.game.asView(), word: "", date: "" });
  }

  /**
   * Draw the rows that have been played, the row in hand, and the words that fit.
   * @param {GuessRow} [row] The row in hand. By default, the entrant's next guess in grey.
   */
  showPosition(row) {
    const { rows, isWon } = this.game;
    const played = rows.length > 0 ? [makeTileGrid(rows, this.words)] : [];
    this.section.querySelector("#played").replaceChildren(...played);
    this.section.classList.toggle("won", isWon);

    const word = row?.guess.join("") ?? this.game.suggestion();
    this.wordBox.value = this.words.written(word);
    this.showGuess(row?.feedback ?? []);

    const mustPick = !this.game.suggestion();
    this.fittingWords.show(this.game.possibleWords(), mustPick);
    this.advice.hidden = !mustPick;

    this.isEdited = false;
    this.undoButton.disabled = rows.length === 0 && !row && this.rowsBeforeRestart.length === 0;
    this.restartButton.disabled = rows.length === 0;
  }

  /**
   * Make a word from the lists the guess in hand, ready to be coloured.
   * @param {string} text
   */
  pickWord(text) {
    this.wordBox.value = text;
    this.showEdit([]);
    this.hand.element.focus();
  }

  /**
   * Show the row in hand after the reader has changed its word or a colour. Undo will then clear it.
   * @param {string[]} [feedback] Its colours, by default those that it has.
   */
  showEdit(feedback = this.hand.feedback) {
    this.showGuess(feedback);
    this.isEdited = true;
    this.undoButton.disabled = false;
  }

  /**
   * Put the word of the box on the tiles if it is a legal guess, and say what to do next.
   * @param {string[]} feedback The colours to start with.
   */
  showGuess(feedback) {
    const text = this.wordBox.value.trim();
    const refusal = this.game.whyIllegal(text);
    const word = refusal ? "" : this.words.find(text);

    const faces = [...word].map((letter) => this.words.alphabet.faces[letter]);
    this.hand.show(faces, feedback);
    this.nextButton.disabled = !word;

    // A word that is still being typed is no mistake yet.
    const isRefused = refusal && text.length >= this.words.wordLength;
    this.say(isRefused ? refusal : this.nextStep(word), isRefused);
  }

  /**
   * Tell the reader what to guess next, or how the game ended.
   * @param {string} word The guess in hand, or "" if there is none.
   * @returns {Content}
   */
  nextStep(word) {
    const { rows, isWon } = this.game;
    if (isWon) {
      const secret = rows.at(-1).guess.join("");
      return ["Found ", ...this.words.quoted(secret), ` with guess ${rows.length}.`];
    }

    // The reader's own game may allow more guesses than the board's, so theirs goes on.
    let opening = `Guess ${rows.length + 1} of ${this.guessLimit}: `;
    if (rows.length >= this.guessLimit) opening = "No guesses are left. To go on anyway, ";
    if (word) return [opening, "play ", ...this.words.quoted(word), "."];

    const stored = this.game.storedGame();
    const isForfeit = stored?.forfeit !== undefined && stored.rows.length === rows.length;
    const forfeit = isForfeit ? ` The strategy forfeited the game here: ${stored.forfeit}` : "";
    return [opening, "pick a word that fits, or type your own.", forfeit];
  }

  /**
   * Replace the message for the reader.
   * @param {Content} content
   * @param {boolean} isRefusal
   */
  say(content, isRefusal) {
    this.status.replaceChildren(...content);
    this.status.classList.toggle("refusal", Boolean(isRefusal));
  }
}
