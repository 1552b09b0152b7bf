// The row of tiles that a reader who plays along is colouring, by taps or from the keyboard.

// What a tile turns to when it is tapped.
const NEXT_COLOUR = { B: "Y", Y: "G", G: "B" };

/**
 * Give a tile a colour, for the eye and for a screen reader.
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
 * The Latin capital that a key press stands for, or else the key's name, such as "BACKSPACE".
 * @param {KeyboardEvent} event
 * @returns {string}
 */
function latinKey(event) {
  // A Hebrew or Russian layout has no G, but such a keyboard has one printed on the usual key.
  const isOtherScript = /[^ -~]/.test(event.key);
  return isOtherScript ? event.code.replace("Key", "") : event.key.toUpperCase();
}

/** The tiles of the guess whose colours the reader has yet to confirm. */
class RowInHand {
  /**
   * @param {HTMLElement} element The row, which has a button for each tile.
   * @param {HTMLButtonElement} nextButton It confirms the row, and gets the focus after the last tile.
   * @param {() => void} onEdit Called when the reader changes a colour.
   */
  constructor(element, nextButton, onEdit) {
    this.element = element;
    this.tiles = [...element.children];
    this.nextButton = nextButton;
    this.onEdit = onEdit;

    for (const tile of this.tiles) {
      tile.addEventListener("click", () => this.edit(tile, NEXT_COLOUR[tile.value]));
    }
    // The whole page listens, since after a reload or a scroll the focus is nowhere near the row.
    addEventListener("keydown", (event) => {
      if (this.isKeyForRow(event)) this.pressKey(latinKey(event));
    });
    // On a tile, Enter confirms the row, and only Space changes the colour.
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.target === element) return;
      event.preventDefault();
      nextButton.click();
    });
  }

  /** @returns {string[]} The colour of each tile. */
  get feedback() {
    return this.tiles.map((tile) => tile.value);
  }

  /**
   * Show a guess on the tiles.
   * @param {string[]} faces What each tile shows. With none, the tiles are blank and disabled.
   * @param {string[]} feedback A tile that gets no colour from this is grey.
   */
  show(faces, feedback) {
    for (const [place, tile] of this.tiles.entries()) {
      tile.textContent = faces[place] ?? "";
      tile.disabled = !faces[place];
      paintTile(tile, feedback[place] ?? "B");
    }
  }

  /**
   * Give a tile the colour that the reader chose.
   * @param {HTMLButtonElement} tile
   * @param {string} colour
   */
  edit(tile, colour) {
    paintTile(tile, colour);
    this.onEdit();
  }

  /**
   * Whether a key press is meant for the row: it shows a word, is on the screen, and the reader is
   * not typing in a box or using a shortcut.
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  isKeyForRow(event) {
    const { top, bottom } = this.element.getBoundingClientRect();
    const isOnScreen = bottom > 0 && top < innerHeight;
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const isInBox = event.target.matches("input, select");
    return isOnScreen && !isShortcut && !isInBox && !this.tiles[0].disabled;
  }

  /**
   * Colour the tile that has the focus and go on to the next, or with Backspace go back and clear
   * one. If the focus is elsewhere, typing starts at the first tile.
   * @param {string} key As from `latinKey`.
   */
  pressKey(key) {
    const stops = [...this.tiles, this.nextButton];
    const place = Math.max(0, stops.indexOf(document.activeElement));

    if (key === "BACKSPACE" && place > 0) {
      this.edit(stops[place - 1], "B");
      stops[place - 1].focus();
    } else if (key in NEXT_COLOUR && place < this.tiles.length) {
      this.edit(stops[place], key);
      stops[place + 1].focus();
    }
  }
}
