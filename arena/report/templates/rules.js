// The rules of the game, as far as a page needs them. These are twins of arena/game/feedback.py and
// arena/game/modes.py, and the page's tests hold each pair equal.

/**
 * One guess of a game, letter by letter, with the colour ("G", "Y" or "B") of each letter.
 * @typedef {object} GuessRow
 * @property {string[]} guess
 * @property {string[]} feedback
 */

/**
 * The colours that a guess gets against a secret. Greens are marked first. Then letters turn yellow
 * from the left, while the secret has unmatched copies of them.
 * @param {string[]} secret
 * @param {string[]} guess
 * @returns {string[]} A "G", "Y" or "B" for each letter.
 */
function feedbackFor(secret, guess) {
  const unmatched = secret.filter((letter, place) => letter !== guess[place]);
  return guess.map((letter, place) => {
    if (letter === secret[place]) return "G";
    if (!unmatched.includes(letter)) return "B";
    unmatched.splice(unmatched.indexOf(letter), 1);
    return "Y";
  });
}

/**
 * Whether a guess would have got its colours if this word were the secret.
 * @param {string} word
 * @param {GuessRow} row
 * @returns {boolean}
 */
function fits(word, row) {
  return isSame(feedbackFor([...word], row.guess), row.feedback);
}

/**
 * Whether two lists of letters, or of colours, are equal.
 * @param {string[]} first
 * @param {string[]} second
 * @returns {boolean}
 */
function isSame(first, second) {
  return first.join("") === second.join("");
}

/**
 * What hard mode demands after a row, if a word does not meet that demand. Each green must stay in
 * its place, and each revealed letter must be used as often as it was revealed.
 * @param {string} word
 * @param {GuessRow} row
 * @returns {string | undefined} A phrase such as `letter 2 must be “a”`.
 */
function unmetDemand(word, { guess, feedback }) {
  const letters = [...word];
  for (const [place, letter] of guess.entries()) {
    const isMoved = feedback[place] === "G" && letters[place] !== letter;
    if (isMoved) return `letter ${place + 1} must be “${letter}”`;
  }

  const revealed = guess.filter((_, place) => feedback[place] !== "B");
  for (const letter of revealed) {
    const isCopy = (other) => other === letter;
    const copies = revealed.filter(isCopy).length;
    const times = copies > 1 ? ` ${copies} times` : "";
    if (letters.filter(isCopy).length < copies) return `it must contain “${letter}”${times}`;
  }
}
