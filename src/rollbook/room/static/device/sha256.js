// SHA-256 (FIPS 180-4). Browsers keep their own from pages that are served over plain HTTP.

/** @type {number[]} */
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}

/**
 * The first 32 bits of the fraction of a root, in whole numbers so that every browser agrees.
 * @param {number} prime
 * @param {bigint} degree
 */
function rootBits(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}

const START = PRIMES.slice(0, 8).map((prime) => rootBits(prime, 2n));
const ROUNDS = PRIMES.map((prime) => rootBits(prime, 3n));

/** @type {(word: number, bits: number) => number} */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/**
 * @param {string} text
 * @returns {string} the digest of its UTF-8, in hexadecimal
 */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const message = new DataView(padded.buffer);
  message.setUint32(padded.length - 8, Math.floor(bytes.length / 2 ** 29));
  message.setUint32(padded.length - 4, bytes.length * 8);

  const schedule = new Int32Array(64);
  /** @param {number} place */
  const word = (place) => schedule[place] ?? 0;
  let state = START;
  for (let block = 0; block < padded.length; block += 64) {
    let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = state;
    ROUNDS.forEach((constant, round) => {
      if (round < 16) {
        schedule[round] = message.getInt32(block + 4 * round);
      } else {
        const far = word(round - 15);
        const near = word(round - 2);
        schedule[round] =
          word(round - 16) +
          (turn(far, 7) ^ turn(far, 18) ^ (far >>> 3)) +
          word(round - 7) +
          (turn(near, 17) ^ turn(near, 19) ^ (near >>> 10));
      }
      const choice = (e & f) ^ (~e & g);
      const majority = (a & b) ^ (a & c) ^ (b & c);
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + choice + constant + word(round);
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + majority;
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    });
    const before = state;
    state = [a, b, c, d, e, f, g, h].map((value, place) => (value + (before[place] ?? 0)) | 0);
  }
  return state.map((value) => (value >>> 0).toString(16).padStart(8, "0")).join("");
}
