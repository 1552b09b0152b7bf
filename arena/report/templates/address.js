// The view lives in the address, after the #, which needs no server.
const VIEW_KEYS = ["word", "date", "round", "sort", "play", "colours"];
let entryBeingEdited = false;

function readView(address = location.href) {
  const given = new URLSearchParams(new URL(address).hash.slice(1));
  return Object.fromEntries(VIEW_KEYS.map((key) => [key, given.get(key) ?? ""]));
}

/** Put changes in the address. Edits in a row, as in typing, share one entry of the history. */
function writeView(changes, { isEdit = false } = {}) {
  const before = readView();
  const view = { ...before, ...changes };
  if (VIEW_KEYS.every((key) => view[key] === before[key])) return;
  const address = new URL(location.href);
  address.hash = new URLSearchParams(Object.entries(view).filter(([, value]) => value));
  try {
    history[isEdit && entryBeingEdited ? "replaceState" : "pushState"](null, "", address);
  } catch {
    return; // A preview pane may allow no address. The page works without one.
  }
  entryBeingEdited = isEdit;
  chooseWhoScrolls(view);
}

function endEdit() {
  entryBeingEdited = false;
}

/** A view of a game opens at that game, and the browser must not then scroll elsewhere. */
function chooseWhoScrolls(view) {
  history.scrollRestoration = view.word || view.date || view.play ? "manual" : "auto";
}

/** Call `show` with the view now, and at each new address with a test of whether some keys have changed. */
function followAddress(show) {
  function arrive(before) {
    const view = readView();
    endEdit();
    chooseWhoScrolls(view);
    show(view, (...keys) => keys.some((key) => view[key] !== before[key]));
  }
  addEventListener("hashchange", ({ oldURL }) => arrive(readView(oldURL)));
  arrive({});
}
