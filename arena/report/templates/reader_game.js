// The game of a reader who plays along: the rows so far, the words that fit them, and what the
// followed entrant played at that position. Nothing here chooses a move, or touches the page.

/** A game that the reader plays elsewhere, and reports row by row. */
class ReaderGame {
  /**
   * @param {WordList} words
   * @param {string} mode "normal", "hard" or "strict".
   * @param {PlayedGame[]} storedGames All the games of the entrant that is followed.
   */
  constructor(words, mode, storedGames) {
    this.words = words;
    this.mode = mode;
    this.storedGames = storedGames;
    /** @type {GuessRow[]} */
    this.rows = [];
  }

  /** @returns {boolean} Whether the last row is all green. */
  get isWon() {
    return this.rows.at(-1)?.feedback.every((colour) => colour === "G") ?? false;
  }

  /**
   * Every allowed word that could be the secret after some rows, in sorted order.
   * @param {GuessRow[]} [rows] By default, those that have been played.
   * @returns {string[]}
   */
  possibleWords(rows = this.rows) {
    return [...this.words.allowed].filter((word) => rows.every((row) => fits(word, row)));
  }

  /**
   * A stored game that begins with the reader's rows. The entrant is consistent, so all such games
   * have the same next move.
   * @returns {PlayedGame | undefined} Nothing, once the reader has left the stored games.
   */
  storedGame() {
    const beginsAlike = (game) =>
      this.rows.every((row, depth) => {
        const storedGuess = game.rows[depth]?.guess ?? [];
        return isSame(storedGuess, row.guess) && fits(game.secret, row);
      });
    return this.storedGames.find(beginsAlike);
  }

  /** @returns {string} The entrant's next guess, or "" if no stored game has one. */
  suggestion() {
    return this.storedGame()?.rows[this.rows.length]?.guess.join("") ?? "";
  }

  /**
   * Tell the reader why what they typed cannot be their next guess.
   * @param {string} text
   * @returns {Content | undefined} Nothing, if the text is a legal guess.
   */
  whyIllegal(text) {
    const word = this.words.find(text);
    if (!word) return this.words.whyNotFound(text);
    if (this.mode === "normal") return;

    for (const row of this.rows) {
      let demand = unmetDemand(word, row);
      if (this.mode === "strict" && !fits(word, row)) demand ??= "it must fit all the colours";
      if (demand) return [...this.words.quoted(word), ` breaks ${this.mode} mode: ${demand}.`];
    }
  }

  /**
   * Add a row to the game, unless no allowed word gives its colours after the earlier rows.
   * @param {string} text A legal guess, as the reader typed it.
   * @param {string[]} feedback
   * @returns {boolean} Whether the row was added.
   */
  play(text, feedback) {
    const row = { guess: [...this.words.find(text)], feedback };
    if (this.possibleWords([...this.rows, row]).length === 0) return false;
    this.rows.push(row);
    return true;
  }

  /**
   * Play the rows that an address names, as far as they make a game.
   * @param {View} view
   * @returns {boolean} Whether all of them did. If not, the link has been cut off or changed.
   */
  playView(view) {
    const guesses = view.guesses.match(/\S+/g) ?? [];
    const feedbacks = view.colours.toUpperCase().match(/[^-]+/g) ?? [];
    for (const [depth, feedback] of feedbacks.entries()) {
      const guess = guesses[depth] ?? this.suggestion();
      // Colours that are cut short or misspelt fit no word, and so are refused too.
      if (this.isWon || this.whyIllegal(guess) || !this.play(guess, [...feedback])) return false;
    }
    return guesses.length <= feedbacks.length;
  }

  /**
   * How an address names the rows. It needs no guesses while they are those of a stored game.
   * @returns {Partial<View>}
   */
  asView() {
    const guesses = this.rows.map((row) => row.guess.join(""));
    const feedbacks = this.rows.map((row) => row.feedback.join(""));
    return { guesses: this.storedGame() ? "" : guesses.join(" "), colours: feedbacks.join("-") };
  }
}
