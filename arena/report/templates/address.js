// Keeping the reader's view in the page's address, after the #. That needs no server, and a link,
// a reload or the Back button then opens the same view.

/**
 * What the reader is looking at, as in `#word=crane&round=2&sort=-mean`. "" is the default.
 * @typedef {object} View
 * @property {string} word The secret whose games are shown.
 * @property {string} date On real days, the date whose games are shown.
 * @property {string} round The round whose games are shown.
 * @property {string} sort The column that the table is sorted by. A "-" before it reverses that.
 * @property {string} play The entrant that the reader is playing along with.
 * @property {string} guesses The guesses of that game, "crane moist", unless it is a stored game.
 * @property {string} colours The reader's feedback so far in that game: "BYBBG-GGBBG".
 */

/**
 * Tells whether any of these keys of the view has changed with the address.
 * @callback HasChanged
 * @param {...string} keys
 * @returns {boolean}
 */

// The guesses come before their colours, so that a link which is cut off has too few colours.
const VIEW_KEYS = ["word", "date", "round", "sort", "play", "guesses", "colours"];

const BROKEN_LINK = "This link is broken, or has been cut off. ";

// Whether the newest entry of the browser's history comes from typing that is still going on.
let isEditInProgress = false;

/**
 * Read the view that an address describes.
 * @param {string} [address] By default, the page's own.
 * @returns {View}
 */
function readView(address = location.href) {
  const fragment = new URL(address).hash.slice(1);
  const parameters = new URLSearchParams(fragment);
  const view = {};
  for (const key of VIEW_KEYS) {
    view[key] = parameters.get(key) ?? "";
  }
  return view;
}

/** @returns {boolean} Whether the address stops short of a value, as `#play=entropy&colo` does. */
function isAddressCutOff() {
  return /&[a-z]*=?$|&colours=[^&]*-$/.test(location.hash);
}

/**
 * Put changes to the view in the page's address, as a new entry of the browser's history.
 * @param {Partial<View>} changes
 * @param {object} [options]
 * @param {boolean} [options.isEdit] Edits in a row, as in typing, share one entry of the history.
 */
function writeView(changes, { isEdit = false } = {}) {
  const oldView = readView();
  const view = { ...oldView, ...changes };
  if (VIEW_KEYS.every((key) => view[key] === oldView[key])) return;

  const entriesWithValue = Object.entries(view).filter(([, value]) => value);
  const address = new URL(location.href);
  address.hash = new URLSearchParams(entriesWithValue).toString();

  try {
    if (isEdit && isEditInProgress) {
      history.replaceState(null, "", address);
    } else {
      history.pushState(null, "", address);
    }
  } catch {
    // A preview pane may allow no address. The page works without one.
    return;
  }
  isEditInProgress = isEdit;
  setScrollRestoration(view);
}

/** End a run of edits, so that the next change of view gets its own entry in the history. */
function endEdit() {
  isEditInProgress = false;
}

/**
 * Say whether the browser may restore the place that it had scrolled to. A view of a game scrolls
 * to that game, and the browser must not then scroll elsewhere.
 * @param {View} view
 */
function setScrollRestoration(view) {
  const showsGame = view.word || view.date || view.play;
  history.scrollRestoration = showsGame ? "manual" : "auto";
}

/**
 * Show the view in the page's address now, and again whenever the reader goes to another address.
 * @param {(view: View, hasChanged: HasChanged) => void} showView
 */
function followAddress(showView) {
  /**
   * Show the view that is in the address now.
   * @param {Partial<View>} oldView The view that was shown before.
   */
  function showCurrentView(oldView) {
    const view = readView();
    const hasChanged = (...keys) => keys.some((key) => view[key] !== oldView[key]);
    endEdit();
    setScrollRestoration(view);
    showView(view, hasChanged);
  }

  addEventListener("hashchange", (event) => showCurrentView(readView(event.oldURL)));
  // At first there is no earlier view, so every key counts as changed.
  showCurrentView({});
}
