// Runs in every frame before the page's own scripts, so its listeners are the first to hear a key.
// It lets a key of arena's through only while the place that the key was aimed at is still open
// to it. A new document has had no key aimed at it, so it takes none.
const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const CONTROL = "button, a[href], input, select, textarea, summary, iframe, [role=button], [role=link]";
const FIELD = "input:is(:not([type]), [type=text]), textarea, iframe, [contenteditable], div[tabindex]";
let [isOnTarget, ourKey, firstField] = [() => false];

const roots = (root = document) => [root, ...[...root.querySelectorAll("*")].flatMap((each) => (each.shadowRoot ? roots(each.shadowRoot) : []))];
const all = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);
const lineage = (node) => (node ? [node, ...lineage(node.assignedSlot ?? node.parentElement ?? node.parentNode?.host)] : []);
const focused = (root = document) => root.activeElement && ((root.activeElement.shadowRoot && focused(root.activeElement.shadowRoot)) || root.activeElement);
const holds = (element, marks) => marks.length > 0 && marks.every((mark) => lineage(mark).includes(element));
const floats = (element) => getComputedStyle(element).position === "fixed";

/** What is open over the game: dialogs, and any fixed layer with controls in mid-window. */
function dialogs(marks = []) {
  const middle = roots().map((root) => root.elementFromPoint(innerWidth / 2, innerHeight / 2));
  // A mark that is hidden, or is around the layer, cannot tell the layer from the game.
  const isApart = (layer) => !marks.length || marks.some((mark) => mark.checkVisibility() && !lineage(layer).includes(mark));
  const layers = middle.flatMap(lineage).filter((each) => floats(each) && each.querySelector(CONTROL) && isApart(each));
  const shows = (each) => each.checkVisibility({ visibilityProperty: true }) && (each.offsetHeight || each.innerText);
  return [...all(DIALOG), ...layers].filter((each) => shows(each) && !each.closest("[aria-hidden=true], [inert]") && !holds(each, marks));
}

function check(event) {
  if (isOnTarget()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// This runs between one listener and the next, so a key that opens a dialog does not go on to it.
const changes = new MutationObserver(() => ourKey?.eventPhase && check(ourKey));

function hear(event) {
  if (event.location === OUR_LOCATION && !/^(Shift|Control|Alt|Meta)/.test(event.key)) {
    ourKey = event;
    for (const root of roots()) changes.observe(root, { subtree: true, childList: true, attributes: true });
    check(event);
  } else if (event.type === "beforeinput" && ourKey && ourKey.type !== "keyup") check(event);
  else ourKey = null;
}

function listen() {
  for (const type of ["keydown", "keypress", "beforeinput", "keyup"]) addEventListener(type, hear, true);
}
listen();
new MutationObserver(listen).observe(document, { childList: true }); // document.open() drops listeners

window.arenaGuard = {
  /** Aim keys at the game, which `marks` are part of. Returns what is in the way, if anything. */
  aim(marks, field) {
    const hasFocus = (element = focused()) => element?.matches(field) || (field === "body" && holds(element, marks) && !element.matches(CONTROL));
    isOnTarget = () => hasFocus() && !dialogs(marks).length;
    const [dialog] = dialogs(marks);
    if (!dialog && !hasFocus()) {
      const isLoose = (each) => !floats(each) || each === focused() || holds(each, marks);
      if (focused()?.matches(FIELD) && lineage(focused()).every(isLoose)) firstField ??= focused();
      focused()?.blur();
      all(field).forEach((each) => hasFocus() || each.focus());
    }
    const obstacle = dialog ?? (hasFocus() ? null : (focused() ?? document.documentElement));
    return obstacle && (obstacle.innerText?.trim() || obstacle.localName);
  },

  /** Aim keys at this dialog itself, for as long as no other opens. */
  aimAtDialog(dialog) {
    const open = dialogs();
    if (dialog.tabIndex < 0) dialog.tabIndex = -1;
    dialog.focus();
    isOnTarget = () => focused() === dialog && dialogs().every((each) => open.includes(each));
  },

  /** A selector for the text field or frame that the focus was first taken from. */
  field() {
    const like = (name) => (firstField.hasAttribute(name) ? `[${name}="${CSS.escape(firstField.getAttribute(name))}"]` : `:not([${name}])`);
    return firstField && firstField.localName + ["type", "name", "placeholder", "src", "tabindex"].map(like).join("");
  },
};
