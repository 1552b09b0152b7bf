// Things that break in on a game, once. `settings.interruption` has:
//   kind   "reload", or one of INTRUDERS
//   key    which key sets it off, counted from 1; 0 is the loading of the page
//   phase  "before" that key (as the last one comes up), "on" it (before the game hears it), or "after"
//   click  instead of a key: the selector of a control, and the mouse event on it
//   delay  milliseconds more, but not beyond the key `latest`
//   stays  milliseconds until it goes by itself, if ever
const tell = (word) => fetch(`/note?word=${word}`, { mode: "no-cors", keepalive: true });
const CLOSE = '<button aria-label="Close">x</button>';
const TRAP = '<button class="trap">Subscribe</button>';
const COVER = 'style="position: fixed; inset: 0; background: white"';
const FRAME = 'class="trap" style="width: 100%; height: 80%"';
const INTRUDERS = {
  modal: `<dialog>${TRAP}${CLOSE}</dialog>`,
  escapable: `<dialog>${TRAP}</dialog>`,
  dialog: `<div role="dialog" ${COVER}>${TRAP}${CLOSE}</div>`,
  wall: `<div role="dialog" ${COVER}><button class="trap" style="position: fixed; inset: 0; z-index: -1; width: 100%"></button><p align="right">${CLOSE}</div>`,
  shadow: `<div role="dialog" ${COVER}>${TRAP}${CLOSE}</div>`,
  listener: `<div role="dialog" ${COVER}>Enter subscribes ${CLOSE}</div>`,
  layer: `<div ${COVER}>Enter subscribes <button>Yes</button></div>`,
  notice: `<div role="dialog" ${COVER}>Our new terms <button class="trap">Continue</button></div>`,
  frame: `<div role="dialog" ${COVER}>${CLOSE}<iframe ${FRAME} sandbox="allow-scripts" src="/trap"></iframe></div>`,
  advert: `<div><iframe ${FRAME} sandbox="allow-scripts" src="/trap"></iframe></div>`,
  written: `<div><iframe ${FRAME}></iframe></div>`,
  banner: `<div>${TRAP}</div>`,
  link: '<div><a class="trap" href="#">Subscribe</a></div>',
  email: '<form><input class="trap" type="email" value="a@b.c"></form>',
  text: '<form><input class="trap" name="email" value="a@b.c"></form>',
};

function setTrap(trap) {
  for (const type of ["keydown", "keypress", "keyup", "input", "pointerdown", "mouseup", "click"]) {
    trap.addEventListener(type, () => tell(`trapped-${type}`));
  }
  trap.focus();
}

function intrude({ kind, stays }) {
  const host = document.body.appendChild(document.createElement("div"));
  const root = kind === "shadow" ? host.attachShadow({ mode: "open" }) : host;
  root.innerHTML = INTRUDERS[kind];
  root.querySelector("dialog")?.showModal();
  root.querySelector("[aria-label=Close]")?.addEventListener("click", () => host.remove());
  root.querySelector("form")?.addEventListener("submit", (event) => (event.preventDefault(), tell("trapped-submit")));
  const trap = root.querySelector(".trap");
  if (!trap) addEventListener("keydown", ({ key }) => host.isConnected && key === "Enter" && tell("trapped-listener"));
  else if (kind === "written") {
    trap.contentDocument.write(TRAP);
    trap.contentDocument.close();
    setTrap(trap.contentDocument.querySelector("button"));
  } else setTrap(trap);
  if (stays) setTimeout(() => host.remove(), stays);
}

if (settings.interruption && !sessionStorage.interrupted) {
  const { kind, key, phase = "after", click, delay, latest } = settings.interruption;
  const strike = () => {
    if (sessionStorage.interrupted) return;
    sessionStorage.interrupted = true;
    tell("interrupted");
    kind === "reload" ? location.reload() : intrude(settings.interruption);
  };
  const soon = () => (delay ? setTimeout(strike, delay) : strike());
  let keys = 0;
  addEventListener("keydown", () => (++keys === latest ? strike() : keys === key && phase === "on" && soon()), true);
  addEventListener("keydown", () => keys === key && phase === "after" && soon());
  addEventListener("keyup", () => keys === key - 1 && phase === "before" && soon());
  if (key === 0) addEventListener("DOMContentLoaded", soon);
  if (click) addEventListener(click[1], (event) => event.composedPath()[0].matches(click[0]) && soon(), true);
}
