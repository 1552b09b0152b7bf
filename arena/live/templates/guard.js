// The guard lets a key of arena's through only while the place that the key was aimed at is still
// open to it. A new document has had no key aimed at it, so it takes none. A person's keys always
// pass.
//
// This runs in every frame before the page's own scripts, so its listeners are the first to get a
// key. controls.py installs it, supplies ARENA_KEY_LOCATION, and calls `window.arenaGuard`.
//
// "Game parts" are the elements that match the site plugin's `marker`.

const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const CONTROL =
  "button, a[href], input, select, textarea, summary, iframe, [role=button], [role=link]";
const TEXT_FIELD_OR_FRAME =
  "input:is(:not([type]), [type=text]), textarea, iframe, [contenteditable], div[tabindex]";

// A person's own modifier keys have the same location as arena's keys.
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta"];

/** Whether a key of arena's would now reach what it was aimed at. Aiming replaces this function. */
let isOnTarget = () => false;
/** The latest event of a key of arena's, or null if other input has come since. */
let arenaKeyEvent = null;
/** The text field or frame that aiming first took the focus from, if any. */
let firstField = null;

// Looking through the page, shadow DOM included.

/** Return a document or shadow root, followed by every open shadow root within it. */
function allRoots(root = document) {
  const roots = [root];
  for (const element of root.querySelectorAll("*")) {
    if (element.shadowRoot) roots.push(...allRoots(element.shadowRoot));
  }
  return roots;
}

/** Return every element that matches a selector, in the document or in any shadow root. */
function findAll(selector) {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** Return an element and all that it is drawn within, across slots and shadow roots. */
function selfAndAncestors(element) {
  const chain = [];
  let current = element;
  while (current) {
    chain.push(current);
    current = current.assignedSlot ?? current.parentElement ?? current.parentNode?.host;
  }
  return chain;
}

/** Return the element that has the focus, however deep in shadow roots, or null. */
function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) {
    element = element.shadowRoot.activeElement;
  }
  return element;
}

/** Whether the whole game lies within an element. It never does if no game part is known. */
function containsGame(element, gameParts) {
  if (gameParts.length === 0) return false;
  return gameParts.every((part) => selfAndAncestors(part).includes(element));
}

/** Whether an element is fixed to the window, as something laid over the page usually is. */
function isFixed(element) {
  return getComputedStyle(element).position === "fixed";
}

// Finding what is open over the game.

/** Whether an element is shown to the user: visible, not empty, and not switched off. */
function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  if (!element.offsetHeight && !element.innerText) return false;
  return !element.closest("[aria-hidden=true], [inert]");
}

/** Whether a fixed layer can be told from the game. With no game part known, any layer can. */
function isApartFromGame(layer, gameParts) {
  if (gameParts.length === 0) return true;
  // A part that is hidden, or is around the layer, cannot tell the layer from the game.
  const aroundLayer = selfAndAncestors(layer);
  return gameParts.some((part) => part.checkVisibility() && !aroundLayer.includes(part));
}

/** Return the fixed layers with controls in mid-window: dialogs that are not marked as such. */
function unmarkedDialogs(gameParts) {
  const middleX = innerWidth / 2;
  const middleY = innerHeight / 2;
  const topmost = allRoots().map((root) => root.elementFromPoint(middleX, middleY));
  const fixedLayers = topmost.flatMap(selfAndAncestors).filter(isFixed);
  const layersWithControls = fixedLayers.filter((layer) => layer.querySelector(CONTROL));
  return layersWithControls.filter((layer) => isApartFromGame(layer, gameParts));
}

/** Return the dialogs that are open, marked as such or not, except one that holds the game. */
function openDialogs(gameParts = []) {
  const dialogs = [...findAll(DIALOG), ...unmarkedDialogs(gameParts)];
  return dialogs.filter((dialog) => isShown(dialog) && !containsGame(dialog, gameParts));
}

// Stopping keys that would go astray.

/** Cancel an event of arena's key, unless the key would still reach what it was aimed at. */
function stopIfOffTarget(event) {
  if (isOnTarget()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Check arena's key again if the page has changed while the key is still being delivered.
 *
 * This runs between one listener and the next, so a key that opens a dialog does not go on to it.
 */
function recheckKeyInFlight() {
  if (arenaKeyEvent && arenaKeyEvent.eventPhase !== Event.NONE) stopIfOffTarget(arenaKeyEvent);
}

const pageChanges = new MutationObserver(recheckKeyInFlight);

/** Whether an event is of a key that arena pressed, as its location shows. */
function isArenaKey(event) {
  if (event.location !== ARENA_KEY_LOCATION) return false;
  return !MODIFIER_KEYS.some((modifier) => event.key.startsWith(modifier));
}

/** Check a key or input event before the page gets it, if a key of arena's caused it. */
function guardEvent(event) {
  if (isArenaKey(event)) {
    arenaKeyEvent = event;
    for (const root of allRoots()) {
      pageChanges.observe(root, { subtree: true, childList: true, attributes: true });
    }
    stopIfOffTarget(event);
    return;
  }

  // An input event has no location, so it counts as arena's while a key of arena's is down.
  const isArenaKeyDown = arenaKeyEvent && arenaKeyEvent.type !== "keyup";
  if (event.type === "beforeinput" && isArenaKeyDown) {
    stopIfOffTarget(event);
  } else {
    arenaKeyEvent = null;
  }
}

/** Listen for key and input events ahead of the page. Calling this again adds no second copy. */
function listenForKeys() {
  for (const type of ["keydown", "keypress", "beforeinput", "keyup"]) {
    addEventListener(type, guardEvent, { capture: true });
  }
}

// Aiming.

/** Whether the focus is on the game's field or, if that is the body, on a wrapper of the game. */
function gameHasFocus(gameParts, field) {
  const focused = focusedElement();
  if (!focused) return false;
  if (focused.matches(field)) return true;
  return field === "body" && containsGame(focused, gameParts) && !focused.matches(CONTROL);
}

/** Whether an element is a text field or frame that lies in no fixed layer but the game's own. */
function mayBeGameField(element, gameParts) {
  if (!element.matches(TEXT_FIELD_OR_FRAME)) return false;
  const ancestors = selfAndAncestors(element).slice(1);
  return ancestors.filter(isFixed).every((layer) => containsGame(layer, gameParts));
}

/** Move the focus to the game's field, and remember the first text field that it is taken from. */
function focusGame(gameParts, field) {
  const focused = focusedElement();
  if (focused) {
    if (mayBeGameField(focused, gameParts)) firstField ??= focused;
    focused.blur();
  }

  for (const element of findAll(field)) {
    if (!gameHasFocus(gameParts, field)) element.focus();
  }
}

/** Describe an element for a message: by its text, or else by its tag. */
function describe(element) {
  return element.innerText?.trim() || element.localName;
}

/**
 * Aim arena's keys at the game: they pass while it has the focus and no dialog is open.
 *
 * @param {Element[]} gameParts
 * @param {string} field The selector of what the game is typed into.
 * @returns {string | null} A description of what is in the keys' way, if anything is.
 */
function aimAtGame(gameParts, field) {
  isOnTarget = () => gameHasFocus(gameParts, field) && openDialogs(gameParts).length === 0;

  const [dialog] = openDialogs(gameParts);
  if (dialog) return describe(dialog);

  if (!gameHasFocus(gameParts, field)) focusGame(gameParts, field);
  if (gameHasFocus(gameParts, field)) return null;
  return describe(focusedElement() ?? document.documentElement);
}

/** Aim arena's keys at a dialog itself, for as long as no other dialog opens. */
function aimAtDialog(dialog) {
  const alreadyOpen = openDialogs();
  // Setting this attribute lets any element take the focus.
  if (dialog.tabIndex < 0) dialog.tabIndex = -1;
  dialog.focus();

  isOnTarget = () => {
    if (focusedElement() !== dialog) return false;
    return openDialogs().every((openDialog) => alreadyOpen.includes(openDialog));
  };
}

/**
 * Return a selector for the text field or frame that aiming first took the focus from, or null.
 *
 * For example: input:not([type])[name="guess"]:not([placeholder]):not([src]):not([tabindex])
 */
function firstFieldSelector() {
  if (!firstField) return null;

  let selector = firstField.localName;
  for (const attribute of ["type", "name", "placeholder", "src", "tabindex"]) {
    if (firstField.hasAttribute(attribute)) {
      selector += `[${attribute}="${CSS.escape(firstField.getAttribute(attribute))}"]`;
    } else {
      selector += `:not([${attribute}])`;
    }
  }
  return selector;
}

listenForKeys();
// document.open() drops the listeners, so they are added again whenever the document is replaced.
new MutationObserver(listenForKeys).observe(document, { childList: true });

window.arenaGuard = { aimAtGame, aimAtDialog, firstFieldSelector };
