// Playing along: the page gives an entrant's guess, the reader gives the colours that it got in
// their own game, and the page gives the next guess. It looks these up in the entrant's stored games.
// Where those end, it lists the words that still fit, and the reader picks one.

// A list of words starts folded if it is longer than this, unless the reader must pick from it.
const MOST_WORDS_SHOWN = 60;
// Two taps are a double tap if they are closer than this, in milliseconds and in pixels.
const DOUBLE_TAP = { time: 500, distance: 20 };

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

    this.entrantMenu = section.querySelector("select");
    this.wordBox = section.querySelector("input");
    this.nextButton = section.querySelector("#next");
    this.undoButton = section.querySelector("#undo");
    this.restartButton = section.querySelector("#restart");
    this.status = section.querySelector("[role=status]");
    this.hand = new RowInHand(section.querySelector("#guess"), this.nextButton, () => this.markEdited());

    // Whether the reader has changed the row in hand since it was dealt. If so, Undo clears it.
    this.isEdited = false;
    // The click that added the last row.
    this.lastTap = null;

    this.listenToControls();
    section.hidden = false;
  }

  /** Make the buttons step through the game, and the box and the menu change what is played. */
  listenToControls() {
    // A new row takes the place of the button that added it, and must not get the second tap.
    const ignoreSecondTap = (event) => {
      if (this.isSecondTap(event)) event.stopPropagation();
    };
    this.section.addEventListener("click", ignoreSecondTap, { capture: true });

    this.nextButton.addEventListener("click", (event) => this.confirmRow(event));
    this.undoButton.addEventListener("click", () => this.undo());
    this.restartButton.addEventListener("click", () => {
      this.game.rows = [];
      this.moveOn();
    });
    this.entrantMenu.addEventListener("change", () => {
      this.startGame();
      this.showPosition();
      this.writeAddress();
    });

    this.wordBox.addEventListener("input", () => this.takeWord(this.wordBox.value));
    this.wordBox.addEventListener("focus", () => this.wordBox.select());
    this.wordBox.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.nextButton.disabled) this.hand.element.focus();
    });
    this.section.querySelector("#fitting").addEventListener("click", ({ target }) => {
      if (!target.matches("[role=button]")) return;
      this.takeWord(target.textContent);
      this.hand.element.focus();
    });
  }

  /**
   * Whether a click is the second half of a double tap on "Next guess".
   * @param {MouseEvent} event
   * @returns {boolean}
   */
  isSecondTap(event) {
    const isFromKeyboard = event.detail === 0;
    if (!this.lastTap || isFromKeyboard) return false;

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
    if (!hasChanged("play", "guesses", "colours")) return;

    const options = [...this.entrantMenu.options];
    const optionIndex = options.findIndex((option) => option.value === view.play);
    this.entrantMenu.selectedIndex = Math.max(0, optionIndex);
    this.startGame();
    const isSound = optionIndex >= 0 && this.game.playView(view);
    this.showPosition();

    if (!view.play) return;
    if (optionIndex < 0) this.status.prepend("This page cannot play ", ...quoted(view.play), ". ");
    if (!isSound) this.status.prepend(BROKEN_LINK);
    // An address that also names a word was made at that word's games, since a move removes it.
    if (!view.word && !view.date) goToSection(this.section);
  }

  /** Begin a game that follows the entrant that is chosen in the menu. */
  startGame() {
    const entrantIndex = Number(this.entrantMenu.selectedOptions[0].dataset.row);
    const storedGames = this.games.firstRound(entrantIndex);
    this.game = new ReaderGame(this.words, this.section.dataset.mode, storedGames);
  }

  /**
   * Add the row in hand to the game, or tell the reader that no word gives its colours.
   * @param {MouseEvent} event The click on "Next guess".
   */
  confirmRow(event) {
    if (this.game.play(this.wordBox.value.trim(), this.hand.feedback)) {
      this.lastTap = event;
      this.moveOn();
      return;
    }
    this.markEdited();
    this.say(["No allowed word gives these colours. Check this row and those above it."], true);
  }

  /** Clear the row in hand if the reader has changed it. Otherwise take the last row back. */
  undo() {
    const row = this.isEdited ? undefined : this.game.rows.pop();
    this.moveOn(row);
  }

  /**
   * Show the game's position, put it in the address, and make the row in hand ready for typing.
   * @param {GuessRow} [row] As for `showPosition`.
   */
  moveOn(row) {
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
    this.showFittingWords();

    this.isEdited = false;
    this.undoButton.disabled = rows.length === 0 && !row;
    this.restartButton.disabled = rows.length === 0;
  }

  /**
   * Make a word that the reader typed or picked the guess in hand.
   * @param {string} text
   */
  takeWord(text) {
    // Setting the value while the reader types would move their caret.
    if (this.wordBox.value !== text) this.wordBox.value = text;
    this.showGuess([]);
    this.markEdited();
  }

  /** Note that the reader has changed the row in hand, so that Undo will clear it. */
  markEdited() {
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
    const { limit } = this.games.packed;
    let count = `Guess ${rows.length + 1} of ${limit}: `;
    if (rows.length >= limit) count = "No guesses are left. To go on anyway, ";
    if (word) return [count, "play ", ...this.words.quoted(word), "."];

    const stored = this.game.storedGame();
    const isForfeit = stored?.forfeit !== undefined && stored.rows.length === rows.length;
    const forfeit = isForfeit ? ` The strategy forfeited the game here: ${stored.forfeit}` : "";
    return [count, "pick a word that fits, or type your own.", forfeit];
  }

  /**
   * Replace the message for the reader.
   * @param {Content} content
   * @param {boolean} isRefusal
   */
  say(content, isRefusal) {
    this.status.replaceChildren(...content);
    this.status.classList.toggle("losses", Boolean(isRefusal));
  }

  /** List the words that fit the reader's colours: the listed answers, and then the others. */
  showFittingWords() {
    const possible = this.game.possibleWords();
    const listed = possible.filter((word) => this.words.listed.has(word));
    const others = possible.filter((word) => !this.words.listed.has(word));
    const mustPick = !this.game.suggestion();

    const lists = [];
    if (listed.length > 0) lists.push(this.makeList(listed, "listed answer", mustPick));
    if (others.length > 0) lists.push(this.makeList(others, "unlisted word", mustPick && !lists[0]));
    this.section.querySelector("#fitting").replaceChildren(...lists);
    this.section.querySelector("#advice").hidden = !mustPick;
  }

  /**
   * Make a folding list of words, each a button that picks it.
   * @param {string[]} words
   * @param {string} noun What one such word is called.
   * @param {boolean} isNeeded Whether the list starts open however long it is.
   * @returns {HTMLDetailsElement}
   */
  makeList(words, noun, isNeeded) {
    const code = makeElement("code", "");
    code.dir = this.words.alphabet.direction;
    for (const word of words) {
      // Thousands of real buttons would take a browser seconds to make, and bury the next control
      // from the Tab key. A reader at a keyboard types the word instead.
      const button = makeElement("span", "", this.words.written(word));
      button.setAttribute("role", "button");
      code.append(button, " ");
    }

    const summary = makeElement("summary", "", `${counted(words.length, noun)} left`);
    const list = makeElement("details", "", summary, code);
    list.open = isNeeded || words.length <= MOST_WORDS_SHOWN;
    return list;
  }
}
