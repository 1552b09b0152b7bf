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

function openGames({ digits, alphabet, length, words: steps, causes, secretCount, dates, limit, entrants }) {
  const base = digits.length / 2;
  const letters = [...spell(steps)];
  const words = letters.map((word) => word.join(""));
  const unpacked = new Map();

  function* numbersIn(text, Kind = Number) {
    let [number, scale] = [Kind(0), Kind(1)];
    for (const char of text) {
      const digit = digits.indexOf(char);
      number += Kind(digit % base) * scale;
      scale *= Kind(base);
      if (digit < base) {
        yield number;
        [number, scale] = [Kind(0), Kind(1)];
      }
    }
  }

  function* spell(text) {
    const symbols = [...alphabet];
    const size = BigInt(symbols.length);
    const places = Array.from({ length }, (_, place) => size ** BigInt(length - 1 - place));
    let number = 0n;
    for (const step of numbersIn(text, BigInt)) {
      number += step;
      yield places.map((place) => symbols[(number / place) % size]);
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

  function play(packed, game) {
    if (unpacked.size > entrants.length + ROUNDS_KEPT) unpacked.clear();
    if (!unpacked.has(packed)) unpacked.set(packed, unpack(packed));
    const moves = unpacked.get(packed)[game];
    const guesses = moves.filter((move) => move < words.length).map((move) => letters[move]);
    return {
      secret: words[game],
      rows: guesses.map((guess) => ({ guess, feedback: compare(letters[game], guess) })),
      forfeit: causes[moves.at(-1) - words.length],
      limit,
    };
  }

  /** One entrant's play of one game. With no round asked for, it is its first loss, or round 1. */
  function replay(rounds, game, wanted) {
    const lostIn = rounds.flatMap((each, index) => (wasLost(each, game) ? [index + 1] : []));
    const round = Math.min(wanted || lostIn[0] || 1, rounds.length);
    return { ...play(rounds[round - 1], game), won: !lostIn.includes(round), roundCount: rounds.length, round, lostIn };
  }

  const secrets = words.slice(0, secretCount);
  return {
    secrets,
    dates,
    allowed: new Set(words),
    replays: (game, round) => entrants.map((rounds) => replay(rounds, game, round)),
    firstRound: (entrant) => secrets.map((_, game) => play(entrants[entrant][0], game)),
  };
}
