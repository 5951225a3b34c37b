// Invented guards. Each function takes two values of any type and a string, so a test can call it.
const MODES = ["fast", "exact"];
const PAGE = 1 << 2;

function ordering(a, b, s) {
  if (a < b) throw new RangeError(`${a} is below ${b}`);
  if (a >= 4) throw new RangeError("four or more");
}

function equality(a, b, s) {
  if (a == null) throw new TypeError("nothing was given");
  if (a === b) throw new Error("strictly the same");
  if (a == b) throw new Error("loosely the same");
}

function truth(a, b, s) {
  if (!a && !s) throw new Error("both are false");
  if ((a || b) === 1) throw new Error("the first true one is 1");
  if ((a ?? b) === 0) throw new Error("the first given one is 0");
}

function arithmetic(a, b, s) {
  if (a + b === "11") throw new Error("joined as text");
  if (a / b > 1) throw new Error(`quotient of ${a / b}`);
  if (a % PAGE < 0) throw new Error("negative remainder");
  if (a >>> 0 > 2147483647 || (b | 0) !== b) throw new Error("not a small integer");
}

function types(a, b, s) {
  if (typeof a !== "number") throw new TypeError(`expected a number, got ${typeof a}`);
  if (!Number.isInteger(a) || isNaN(b)) throw new TypeError("expected whole numbers");
  if (Array.isArray(b)) throw new TypeError("no lists here");
}

function text(a, b, s) {
  const mode = s.trim().toLowerCase();
  if (s.length === 2) throw new Error(`"${s}" has two units`);
  if (MODES.indexOf(mode) === -1) throw new Error("no such mode");
}

function choice(a, b, s) {
  switch (a) {
    case 1:
    case "1":
      if (b) throw new Error("one with a flag");
      break;
    case null:
      return;
    default:
      throw new Error(`no case for ${a}`);
  }
}
