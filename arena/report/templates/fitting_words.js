// The words that still fit the colours of a reader who plays along, as lists to pick from.

// A list starts folded if it is longer than this, unless the reader must pick from it.
const MOST_WORDS_SHOWN = 60;
const NO_LISTED_ANSWER =
  "No word on the list of answers fits. If your colours are right, your secret is one of these:";

/** Two folding lists of words: the listed answers that fit, and then the other allowed words. */
class FittingWords {
  /**
   * @param {HTMLElement} element What holds the lists.
   * @param {WordList} words
   * @param {(text: string) => void} onPick Called with the word that the reader taps.
   */
  constructor(element, words, onPick) {
    this.element = element;
    this.words = words;
    element.addEventListener("click", ({ target }) => {
      if (target.matches("[role=button]")) onPick(target.textContent);
    });
  }

  /**
   * Replace the lists.
   * @param {string[]} possible All the allowed words that fit, sorted.
   * @param {boolean} mustPick Whether the page has no guess to suggest. The first list is then open.
   */
  show(possible, mustPick) {
    const listed = possible.filter((word) => this.words.listed.has(word));
    const others = possible.filter((word) => !this.words.listed.has(word));
    const hasListed = listed.length > 0;

    if (hasListed) {
      this.element.replaceChildren(this.makeList(listed, "listed answer", mustPick));
    } else {
      this.element.replaceChildren(makeElement("p", "", NO_LISTED_ANSWER));
    }
    if (others.length > 0) {
      this.element.append(this.makeList(others, "unlisted word", mustPick && !hasListed));
    }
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
