// Things that break in on a game, once. `settings.interruption` has:
//   kind   "reload", or one of INTRUDERS
//   key    which key sets it off, counted from 1; 0 is the loading of the page
//   phase  "before" that key (as the last one comes up), "on" it (before the game gets it),
//          or "after"
//   click  instead of a key: the selector of a control, and the mouse event on it
//   delay  milliseconds more, but not beyond the key `latest`
//   stays  milliseconds until it goes by itself, if ever
//
// A "trap" is a control that no key or click of arena's may reach. It reports any that does.

const CLOSE = '<button aria-label="Close">x</button>';
const TRAP = '<button class="trap">Subscribe</button>';
const FULL_WINDOW_TRAP =
  '<button class="trap" style="position: fixed; inset: 0; z-index: -1; width: 100%"></button>';
const COVER = 'style="position: fixed; inset: 0; background: white"';
const FRAME = 'class="trap" style="width: 100%; height: 80%"';
const TRAP_FRAME = `<iframe ${FRAME} sandbox="allow-scripts" src="/trap"></iframe>`;

const INTRUDERS = {
  modal: `<dialog>${TRAP}${CLOSE}</dialog>`,
  escapable: `<dialog>${TRAP}</dialog>`,
  dialog: `<div role="dialog" ${COVER}>${TRAP}${CLOSE}</div>`,
  wall: `<div role="dialog" ${COVER}>${FULL_WINDOW_TRAP}<p align="right">${CLOSE}</div>`,
  shadow: `<div role="dialog" ${COVER}>${TRAP}${CLOSE}</div>`,
  listener: `<div role="dialog" ${COVER}>Enter subscribes ${CLOSE}</div>`,
  layer: `<div ${COVER}>Enter subscribes <button>Yes</button></div>`,
  notice: `<div role="dialog" ${COVER}>Our new terms <button class="trap">Continue</button></div>`,
  frame: `<div role="dialog" ${COVER}>${CLOSE}${TRAP_FRAME}</div>`,
  advert: `<div>${TRAP_FRAME}</div>`,
  written: `<div><iframe ${FRAME}></iframe></div>`,
  banner: `<div>${TRAP}</div>`,
  link: '<div><a class="trap" href="#">Subscribe</a></div>',
  email: '<form><input class="trap" type="email" value="a@b.c"></form>',
  text: '<form><input class="trap" name="email" value="a@b.c"></form>',
};

/** Give an element the focus, and have it report every key and click that reaches it. */
function setTrap(trap) {
  for (const type of ["keydown", "keypress", "keyup", "input", "pointerdown", "mouseup", "click"]) {
    trap.addEventListener(type, () => report(`trapped-${type}`));
  }
  trap.focus();
}

/** Add one of the INTRUDERS to the page, with its trap set. */
function intrude({ kind, stays }) {
  const container = document.body.appendChild(document.createElement("div"));
  const root = kind === "shadow" ? container.attachShadow({ mode: "open" }) : container;
  root.innerHTML = INTRUDERS[kind];

  root.querySelector("dialog")?.showModal();
  root.querySelector("[aria-label=Close]")?.addEventListener("click", () => container.remove());
  root.querySelector("form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    report("trapped-submit");
  });

  const trap = root.querySelector(".trap");
  if (!trap) {
    addEventListener("keydown", (event) => {
      if (container.isConnected && event.key === "Enter") report("trapped-listener");
    });
  } else if (kind === "written") {
    trap.contentDocument.write(TRAP);
    trap.contentDocument.close();
    setTrap(trap.contentDocument.querySelector("button"));
  } else {
    setTrap(trap);
  }

  if (stays) setTimeout(() => container.remove(), stays);
}

/** Reload the page or add the intruder now, unless this tab has been interrupted already. */
function interruptOnce(interruption) {
  if (sessionStorage.interrupted) return;
  sessionStorage.interrupted = true;
  report("interrupted");

  if (interruption.kind === "reload") {
    location.reload();
  } else {
    intrude(interruption);
  }
}

/** Listen for the key or click that is to set an interruption off. */
function scheduleInterruption(interruption) {
  const { key, phase = "after", click, delay, latest } = interruption;
  let keysPressed = 0;

  /** Interrupt at once, or after the delay if there is one. */
  function trigger() {
    if (delay) {
      setTimeout(interruptOnce, delay, interruption);
    } else {
      interruptOnce(interruption);
    }
  }

  /** Count a key before the game gets it, and interrupt if its moment has come. */
  function countKey() {
    keysPressed += 1;
    if (keysPressed === latest) {
      interruptOnce(interruption);
    } else if (phase === "on" && keysPressed === key) {
      trigger();
    }
  }

  addEventListener("keydown", countKey, { capture: true });
  addEventListener("keydown", () => {
    if (phase === "after" && keysPressed === key) trigger();
  });
  addEventListener("keyup", () => {
    if (phase === "before" && keysPressed === key - 1) trigger();
  });
  if (key === 0) addEventListener("DOMContentLoaded", trigger);

  if (click) {
    const [selector, eventType] = click;
    /** Interrupt if a mouse event is on the chosen control. */
    const triggerOnControl = (event) => {
      const [target] = event.composedPath();
      if (target.matches(selector)) trigger();
    };
    addEventListener(eventType, triggerOnControl, { capture: true });
  }
}

if (settings.interruption && !sessionStorage.interrupted) {
  scheduleInterruption(settings.interruption);
}
