// Reads the games as packed_games.py writes them. A round is unpacked when it is first shown.
const ROUNDS_KEPT = 100;

function compare(secret, guess) {
  const unmatched = secret.filter((letter, place) => letter !== guess[place]);
  return guess.map((letter, place) => {
    if (letter === secret[place]) return "G";
    if (!unmatched.includes(letter)) return "B";
    unmatched.splice(unmatched.indexOf(letter), 1);
    return "Y";
  });
}

function openGames({ digits, words: joined, causes, secretCount, dates, limit, entrants }) {
  const words = joined.split(" ");
  const letters = words.map((word) => [...word]);
  const base = digits.length / 2;
  const unpacked = new Map();

  function* numbersIn(text) {
    let [number, scale] = [0, 1];
    for (const char of text) {
      const digit = digits.indexOf(char);
      number += (digit % base) * scale;
      scale *= base;
      if (digit < base) {
        yield number;
        [number, scale] = [0, 1];
      }
    }
  }

  /** Each game's moves, as places in `words`. A place beyond them is a forfeit's. */
  function unpack({ isTree, moves }) {
    const numbers = numbersIn(moves);
    const known = new Map();
    return words.slice(0, secretCount).map((secret, game) => {
      const played = [];
      let position = "";
      while (played.length < limit) {
        const move = known.get(position) ?? (numbers.next().value || game + 1) - 1;
        played.push(move);
        if (isTree) known.set(position, move);
        if (move >= words.length || words[move] === secret) break;
        // In a tree the guesses follow from the feedback, so that alone names a position.
        if (isTree) position += compare(letters[game], letters[move]).join("");
      }
      return played;
    });
  }

  function wasLost({ lostGaps }, game) {
    let lost = 0;
    for (const gap of numbersIn(lostGaps)) {
      lost += gap;
      if (lost >= game) return lost === game;
    }
    return false;
  }

  /** One entrant's play of one game. With no round asked for, it is its first loss, or round 1. */
  function replay(rounds, game, wanted) {
    const lostIn = rounds.flatMap((each, index) => (wasLost(each, game) ? [index + 1] : []));
    const round = Math.min(wanted || lostIn[0] || 1, rounds.length);
    const packed = rounds[round - 1];
    if (unpacked.size > entrants.length + ROUNDS_KEPT) unpacked.clear();
    if (!unpacked.has(packed)) unpacked.set(packed, unpack(packed));
    const moves = unpacked.get(packed)[game];
    const guesses = moves.filter((move) => move < words.length).map((move) => letters[move]);
    return {
      rows: guesses.map((guess) => ({ guess, feedback: compare(letters[game], guess) })),
      won: !lostIn.includes(round),
      forfeit: causes[moves.at(-1) - words.length],
      roundCount: rounds.length,
      round,
      lostIn,
      limit,
    };
  }

  return {
    secrets: words.slice(0, secretCount),
    dates,
    replays: (game, round) => entrants.map((rounds) => replay(rounds, game, round)),
  };
}
