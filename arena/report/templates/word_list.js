// The allowed words: which of them a reader has typed, and how each is written in a sentence.

/** The words that may be guessed in the page's games. */
class WordList {
  /**
   * @param {PackedGames} games
   * @param {Alphabet} alphabet
   */
  constructor(games, alphabet) {
    this.alphabet = alphabet;
    this.allowed = new Set(games.words.toSorted());
    // The words that the strategies were told may be the secret.
    this.listed = new Set(games.listedAnswers());
    this.wordLength = games.packed.length;
  }

  /**
   * The allowed word that the reader means by this text, which may be in capitals or other forms.
   * @param {string} text
   * @returns {string | undefined}
   */
  find(text) {
    const spellings = [text];
    // The decomposed form is for Korean lists, whose letters are the parts of what is typed.
    for (const form of ["NFC", "NFD"]) {
      const characters = [...text.normalize(form)];
      const letters = characters.map((char) => this.alphabet.typed[char] ?? char);
      spellings.push(letters.join(""));
    }
    spellings.push(text.toLowerCase());
    return spellings.find((word) => this.allowed.has(word));
  }

  /**
   * Tell the reader why what they typed is no allowed word.
   * @param {string} text
   * @returns {Content}
   */
  whyNotFound(text) {
    const typedLength = [...text.normalize()].length;
    const advice = `Type a word of ${this.wordLength} letters.`;
    if (typedLength === 0) return [advice];
    if (typedLength < this.wordLength) return [...quoted(text), ` is too short. ${advice}`];
    if (typedLength > this.wordLength) return [...quoted(text), ` is too long. ${advice}`];
    return [...quoted(text), " is not an allowed word."];
  }

  /**
   * A word as its language writes it. Greek and Hebrew change some letters at the end of a word.
   * @param {string} word
   * @returns {string}
   */
  written(word) {
    return word.replace(/.$/u, (letter) => this.alphabet.finals[letter] ?? letter);
  }

  /**
   * A word as its language writes it, in quotation marks.
   * @param {string} word
   * @returns {Content}
   */
  quoted(word) {
    return quoted(this.written(word));
  }
}
