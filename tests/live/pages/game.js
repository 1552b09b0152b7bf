// The rules and timing that our stand-ins for the sites share. The server fills in `settings`.
const later = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const STATES = { G: "correct", Y: "present", B: "absent" };
const game = { row: 0, typed: "", locked: true, over: false, keys: 0 };
game.strict = settings.strict ?? false;
game.hard = settings.hard ?? game.strict;

// `view` draws: letters(row, word), reveal(row, word, feedback), say(message), covered().
async function begin(view) {
  const ask = async (word) => (await fetch(`/judge?word=${word}&row=${game.row}&hard=${game.hard}&strict=${game.strict}`)).json();
  const advance = (feedback) => {
    game.row += 1;
    game.typed = "";
    game.over = game.row === 6 || /^G+$/.test(feedback);
  };
  document.addEventListener("keydown", async ({ key }) => {
    if (game.over && key === "Enter") view.say("Enter after the end");
    if (game.locked || game.over || view.covered()) return;
    if (++game.keys % settings.dropEvery === 0) return;
    if (key === "Enter" && game.typed.length === 5 && !settings.deaf) {
      game.locked = true;
      const { feedback, refusal } = await ask(game.typed);
      if (refusal) view.say(refusal);
      else {
        await view.reveal(game.row, game.typed, feedback);
        advance(feedback);
        view.played?.();
        await later(settings.lockedFor ?? 0);
      }
      game.locked = false;
    } else if (key === "Backspace" || /^\p{Ll}$/u.test(key)) {
      game.typed = key === "Backspace" ? game.typed.slice(0, -1) : (game.typed + key).slice(0, 5);
      view.letters(game.row, game.typed);
    }
  });
  if (settings.rows.length) await later(settings.restoreAfter ?? 0);
  settings.rows.forEach(([word], row) => view.letters(row, word));
  if (settings.rows.length) await later(400);
  await Promise.all(settings.rows.map(([word, feedback], row) => view.reveal(row, word, feedback)));
  settings.rows.forEach(([, feedback]) => advance(feedback));
  game.locked = false;
}
