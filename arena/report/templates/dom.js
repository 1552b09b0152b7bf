// Making the elements and the text that the other scripts put on the page.

/** @typedef {Array<string | Node>} Content Text and elements, to be appended one after another. */

/**
 * Make an element. A child that is a string stays text, and is never read as HTML.
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 * @returns {HTMLElement}
 */
function makeElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A word in quotation marks, isolated so that a right-to-left word does not reorder its sentence.
 * @param {string} word
 * @returns {Content}
 */
function quoted(word) {
  return ["“", makeElement("bdi", "", word), "”"];
}

/**
 * A number with its noun: "1 word", or "2,309 words".
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  const ending = count === 1 ? "" : "s";
  return `${count.toLocaleString("en")} ${noun}${ending}`;
}

/**
 * Scroll to a section of the page, and move the keyboard's focus to its heading.
 * @param {HTMLElement} section
 */
function goToSection(section) {
  section.querySelector("h2").focus({ preventScroll: true });
  section.scrollIntoView();
}
