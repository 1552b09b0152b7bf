// Showing every entrant's game for a word or a date that the reader picks.

/** The section with the box for a word, and the buttons for the hardest words that fill it in. */
class ReplaySection {
  /**
   * @param {HTMLElement} section
   * @param {HTMLElement[]} names Each scored entrant's name in the table, in the order of `games`.
   * @param {PackedGames} games
   * @param {WordList} words
   */
  constructor(section, names, games, words) {
    this.section = section;
    this.names = names;
    this.games = games;
    this.words = words;
    this.hasDates = games.dates.length > 0;

    this.wordBox = section.querySelector("#word");
    this.roundMenu = section.querySelector("#round");
    this.status = section.querySelector("#status");
    this.cards = section.querySelector("#games");
    this.hardestButtons = [...document.querySelectorAll("[data-word]")];

    this.listenToControls();
    section.hidden = false;
  }

  /** Make each control show the games that it asks for, and put that view in the address. */
  listenToControls() {
    for (const control of [this.wordBox, this.roundMenu]) {
      control.addEventListener("input", () => writeView(this.showGames(), { isEdit: true }));
      control.addEventListener("blur", endEdit);
    }

    this.wordBox.form.addEventListener("submit", (event) => {
      event.preventDefault();
      writeView(this.showGames(), { isEdit: true });
      endEdit();
    });

    this.section.querySelector("#surprise").addEventListener("click", () => {
      const choices = this.hasDates ? this.games.dates : this.games.secrets;
      this.fillBox(choices[Math.floor(Math.random() * choices.length)]);
      writeView(this.showGames());
    });

    for (const button of this.hardestButtons) {
      button.disabled = false;
      button.addEventListener("click", () => {
        this.fillBox(button.dataset.word);
        // The button counts the losses of every round, so no one round is picked.
        this.roundMenu.value = "";
        writeView(this.showGames());
        goToSection(this.section);
      });
    }
  }

  /**
   * Show the games that the address asks for, or else those of the hardest word.
   * @param {View} view
   * @param {HasChanged} hasChanged
   */
  showView(view, hasChanged) {
    const dateOrWord = view.date || view.word;
    this.fillBox(dateOrWord || this.hardestButtons[0].dataset.word);

    this.roundMenu.value = view.round;
    const isRoundOffered = this.roundMenu.selectedIndex >= 0 && !this.roundMenu.hidden;
    if (!isRoundOffered) this.roundMenu.value = "";

    const shown = this.showGames();
    if (!shown.word && !shown.date) this.status.prepend(BROKEN_LINK);
    if (dateOrWord && hasChanged("word", "date", "round")) goToSection(this.section);
  }

  /**
   * Put a date, or a word as its language writes it, in the word box.
   * @param {string} dateOrWord
   */
  fillBox(dateOrWord) {
    this.wordBox.value = this.words.written(dateOrWord);
  }

  /**
   * Show the games that the word box and the round menu ask for, or say why there are none.
   * On real days, one word may have been the secret of several games.
   * @returns {Partial<View>} What is now shown, for the address.
   */
  showGames() {
    const { dates, secrets } = this.games;
    const text = this.wordBox.value.trim();
    const word = this.words.find(text);
    const round = Number(this.roundMenu.value);
    const gameIndexes = [...secrets.keys()].filter(
      (index) => dates[index] === text || secrets[index] === word,
    );

    this.clearCards();
    const allReplays = [];
    for (const gameIndex of gameIndexes) {
      if (gameIndexes.length > 1) this.cards.append(makeElement("h3", "", dates[gameIndex]));
      for (const [entrantIndex, replay] of this.games.replays(gameIndex, round).entries()) {
        this.cards.append(makeGameCard(this.names[entrantIndex], replay, this.words));
        allReplays.push(replay);
      }
    }

    if (gameIndexes.length > 0) {
      this.status.replaceChildren(...this.summarize(gameIndexes, allReplays));
    } else {
      this.status.replaceChildren(...this.explainNoGames(text, word));
    }
    return this.viewOf(gameIndexes);
  }

  /**
   * How the address names these games: one real day by its date, and any others by their secret.
   * @param {number[]} gameIndexes Games that have the same secret. There may be none.
   * @returns {Partial<View>}
   */
  viewOf(gameIndexes) {
    const view = { word: "", date: "", round: this.roundMenu.value };
    if (this.hasDates && gameIndexes.length === 1) {
      view.date = this.games.dates[gameIndexes[0]];
    } else if (gameIndexes.length > 0) {
      view.word = this.games.secrets[gameIndexes[0]];
    }
    return view;
  }

  /**
   * Remove the cards, but keep as much of their height as is on the screen. A page that got shorter
   * would scroll, and move the word box from under the reader's hands.
   */
  clearCards() {
    const { top, height } = this.cards.getBoundingClientRect();
    const heightToKeep = Math.max(0, Math.min(height, innerHeight - top));
    this.cards.style.minHeight = `${heightToKeep}px`;
    this.cards.replaceChildren();
  }

  /**
   * The sentence above the cards: "Every strategy's game for “crane”: 1 of 5 lost in round 2."
   * @param {number[]} gameIndexes Games that have the same secret.
   * @param {Replay[]} replays Every entrant's play of those games.
   * @returns {Content}
   */
  summarize(gameIndexes, replays) {
    const secret = this.games.secrets[gameIndexes[0]];

    let onDays = "";
    if (this.hasDates) {
      const dates = gameIndexes.map((index) => this.games.dates[index]);
      onDays = ` on ${dates.join(" and ")}`;
    }

    let inRound = "";
    if (!this.roundMenu.hidden) {
      const round = this.roundMenu.value;
      inRound = round ? ` in round ${round}` : " in at least one round";
    }

    const lostCount = replays.filter((replay) => !replay.won).length;
    const outcome = `${lostCount} of ${replays.length} lost${inRound}`;
    return ["Every strategy's game for ", ...this.words.quoted(secret), `${onDays}: ${outcome}.`];
  }

  /**
   * Tell the reader why no game fits what they typed.
   * @param {string} text What they typed.
   * @param {string | undefined} word The allowed word that the text stands for, if there is one.
   * @returns {Content}
   */
  explainNoGames(text, word) {
    const { dates, secrets } = this.games;
    if (word) {
      const games = counted(secrets.length, "game");
      const reason = ` is an allowed guess, but was not the secret of any of the ${games} here.`;
      return [...this.words.quoted(word), reason];
    }

    const startsWithDigit = /^\d/.test(text);
    if (this.hasDates && (text === "" || startsWithDigit)) {
      const range = `from ${dates[0]} to ${dates.at(-1)}`;
      return [`Type one of the dates ${range}, or one of those days' answers.`];
    }
    return this.words.whyNotFound(text);
  }
}
