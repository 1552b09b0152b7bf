// Unpacking the games that packed_games.py wrote into the page. That file describes the format.

/**
 * A finished game.
 * @typedef {object} PlayedGame
 * @property {string} secret
 * @property {GuessRow[]} rows
 * @property {string | undefined} forfeit Why the game was forfeited, if it was.
 * @property {number} limit The most guesses that it could have had.
 */

/**
 * An entrant's game in one round, and how that entrant fared against the secret in all its rounds.
 * @typedef {object} Replay
 * @property {PlayedGame} game
 * @property {boolean} won
 * @property {number} round The round of `game`, from 1.
 * @property {number} roundCount
 * @property {number[]} lostRounds
 */

// The cache of unpacked rounds holds one for each entrant, and this many more.
const SPARE_CACHED_ROUNDS = 100;

/**
 * Yield each number that is packed in a text. A number's lowest digit comes first. Its last digit
 * is from the first half of `digits`, and any others are from the second half.
 * @param {string} text
 * @param {string} digits
 * @param {NumberConstructor | BigIntConstructor} [toNumber] BigInt, if the numbers may be huge.
 * @yields {number | bigint}
 */
function* unpackNumbers(text, digits, toNumber = Number) {
  const base = digits.length / 2;
  let number = toNumber(0);
  let placeValue = toNumber(1);
  for (const char of text) {
    const index = digits.indexOf(char);
    number += toNumber(index % base) * placeValue;
    placeValue *= toNumber(base);

    const isLastDigit = index < base;
    if (isLastDigit) {
      yield number;
      number = toNumber(0);
      placeValue = toNumber(1);
    }
  }
}

/**
 * Unpack a rising list of indexes, each of which is given as its step from the one before.
 * @param {string} text
 * @param {string} digits
 * @returns {number[]}
 */
function unpackIndexes(text, digits) {
  const indexes = [];
  for (const gap of unpackNumbers(text, digits)) {
    indexes.push((indexes.at(-1) ?? 0) + gap);
  }
  return indexes;
}

/**
 * Unpack the page's list of words. Each word is a number whose digits are its letters, and is given
 * as its step from the word before.
 * @param {object} packed The page's `PackedGames`, as packed_games.py defines them.
 * @returns {string[][]} The letters of each word.
 */
function unpackWords(packed) {
  const alphabet = [...packed.alphabet];
  const base = BigInt(alphabet.length);
  const placeValues = [];
  for (let power = packed.length - 1; power >= 0; power--) {
    placeValues.push(base ** BigInt(power));
  }

  const words = [];
  let number = 0n;
  for (const step of unpackNumbers(packed.words, packed.digits, BigInt)) {
    number += step;
    const letters = placeValues.map((placeValue) => alphabet[(number / placeValue) % base]);
    words.push(letters);
  }
  return words;
}

/**
 * All the games on the page. A round is unpacked when it is first shown.
 *
 * A game is known by its index in a round, which is also the index of its secret among the words.
 * An entrant is known by its index among the table's scored rows, in their first order.
 */
class PackedGames {
  /** @param {object} packed The page's `PackedGames`, as packed_games.py defines them. */
  constructor(packed) {
    this.packed = packed;
    this.wordLetters = unpackWords(packed);
    this.words = this.wordLetters.map((letters) => letters.join(""));
    this.secrets = this.words.slice(0, packed.secretCount);
    // Each game's date on real days. On other boards the list is empty.
    this.dates = packed.dates;
    this.unpackedRounds = new Map();
  }

  /** @returns {string[]} The words that the strategies were told may be the secret. */
  listedAnswers() {
    const unlistedSecrets = new Set(unpackIndexes(this.packed.unlistedGaps, this.packed.digits));
    const words = this.words.slice(0, this.packed.listedEnd);
    return words.filter((_, index) => !unlistedSecrets.has(index));
  }

  /**
   * Every entrant's play of one game.
   * @param {number} gameIndex
   * @param {number} wantedRound From 1, or 0 to leave the choice to `replay`.
   * @returns {Replay[]}
   */
  replays(gameIndex, wantedRound) {
    return this.packed.entrants.map((rounds) => this.replay(rounds, gameIndex, wantedRound));
  }

  /**
   * All the games of an entrant's first round.
   * @param {number} entrantIndex
   * @returns {PlayedGame[]}
   */
  firstRound(entrantIndex) {
    const packedRound = this.packed.entrants[entrantIndex][0];
    return this.secrets.map((_, gameIndex) => this.playedGame(packedRound, gameIndex));
  }

  /**
   * One entrant's play of one game, in the wanted round or else in the last that the entrant has.
   * If no round is wanted, this takes the first in which the game was lost, or else round 1.
   * @param {object[]} packedRounds The entrant's rounds.
   * @param {number} gameIndex
   * @param {number} wantedRound From 1, or 0 for none.
   * @returns {Replay}
   */
  replay(packedRounds, gameIndex, wantedRound) {
    const lostRounds = [];
    for (const [index, packedRound] of packedRounds.entries()) {
      if (this.wasLost(packedRound, gameIndex)) lostRounds.push(index + 1);
    }

    const defaultRound = lostRounds[0] ?? 1;
    const round = Math.min(wantedRound || defaultRound, packedRounds.length);
    return {
      game: this.playedGame(packedRounds[round - 1], gameIndex),
      won: !lostRounds.includes(round),
      round,
      roundCount: packedRounds.length,
      lostRounds,
    };
  }

  /**
   * Whether a game was lost in a round. This does not unpack the round's moves.
   * @param {object} packedRound
   * @param {number} gameIndex
   * @returns {boolean}
   */
  wasLost(packedRound, gameIndex) {
    return unpackIndexes(packedRound.lostGaps, this.packed.digits).includes(gameIndex);
  }

  /**
   * One game of a round, with the feedback for each of its guesses.
   * @param {object} packedRound
   * @param {number} gameIndex
   * @returns {PlayedGame}
   */
  playedGame(packedRound, gameIndex) {
    const rows = [];
    let forfeit;
    for (const move of this.cachedMoves(packedRound)[gameIndex]) {
      if (move < this.words.length) {
        const guess = this.wordLetters[move];
        rows.push({ guess, feedback: feedbackFor(this.wordLetters[gameIndex], guess) });
      } else {
        forfeit = this.packed.causes[move - this.words.length];
      }
    }
    return { secret: this.secrets[gameIndex], rows, forfeit, limit: this.packed.limit };
  }

  /**
   * The moves of each game of a round, from the cache if the round was unpacked lately.
   * @param {object} packedRound
   * @returns {number[][]} As from `unpackMoves`.
   */
  cachedMoves(packedRound) {
    const cache = this.unpackedRounds;
    if (cache.size > this.packed.entrants.length + SPARE_CACHED_ROUNDS) cache.clear();
    if (!cache.has(packedRound)) cache.set(packedRound, this.unpackMoves(packedRound));
    return cache.get(packedRound);
  }

  /**
   * Unpack the moves of each game of a round. If the round is a tree, its text has the move at each
   * position only once, and later games that reach the position repeat that move.
   * @param {object} packedRound
   * @returns {number[][]} A move is an index into the words, or beyond them into the causes.
   */
  unpackMoves(packedRound) {
    const steps = unpackNumbers(packedRound.moves, this.packed.digits);
    const moveCount = this.words.length + this.packed.causes.length;
    const moveByPosition = new Map();

    return this.secrets.map((secret, gameIndex) => {
      const moves = [];
      // In a tree the guesses follow from the feedback, so the feedback alone names a position.
      let position = "";
      while (moves.length < this.packed.limit) {
        let move = moveByPosition.get(position);
        if (move === undefined) {
          // The text gives a move as its step from the game's own secret.
          move = (gameIndex + steps.next().value) % moveCount;
          if (packedRound.isTree) moveByPosition.set(position, move);
        }
        moves.push(move);

        const isForfeit = move >= this.words.length;
        if (isForfeit || this.words[move] === secret) break;
        if (packedRound.isTree) {
          position += feedbackFor(this.wordLetters[gameIndex], this.wordLetters[move]).join("");
        }
      }
      return moves;
    });
  }
}
