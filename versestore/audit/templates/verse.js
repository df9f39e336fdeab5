// Draws a poem with its stress marks and rhyme letters.
const VOWELS = /[aeiouyáéíóúýàèìòùâêîôûäëïöüůěæœаеёиоуыэюя]+/giu;

const styled = (tag, className, ...children) => make(tag, { className }, ...children);

// Each piece of a line with its share of the digits, or null if the two count the syllables differently.
function shared(line, digits) {
  let used = 0;
  const shares = line.pieces.map(([text, start, count]) => ({ text, start, from: used, digits: digits.slice(used, (used += count)) }));
  return used === digits.length ? shares : null;
}

function marked(text, digits) {
  const span = styled("span", "", text);
  span.dataset.marks = [...digits].map((digit) => (digit === "1" ? "/" : "×")).join(" ");
  return span;
}

// A mark goes over its vowel where the spelling shows one for each syllable, and else over the word.
function markedWord(text, digits) {
  if (!digits) return [text];
  const vowels = text.match(VOWELS) ?? [];
  const silentE = vowels.length === digits.length + 1 && vowels.at(-1) === "e";
  if (vowels.length !== digits.length && !silentE) return [marked(text, digits)];
  return text.split(VOWELS).flatMap((between, n) => [between, digits[n] ? marked(vowels[n], digits[n]) : vowels[n] ?? ""]);
}

// A line's row. `span` is a word to pick out, and `rhyme` the number of its group from 0, or -1.
function verseLine(line, above, { digits, span, rhyme }) {
  const shares = shared(line, digits);
  const pieces = (shares ?? line.pieces.map(([text, start]) => ({ text, start }))).map(({ text, start, digits }) =>
    styled(span && start >= span[0] && start < span[1] ? "mark" : "span", "", ...markedWord(text, digits)),
  );
  const text = styled("span", "text", ...pieces, ...(shares ? [] : [styled("span", "number", `  ${digits}`)]));
  text.dir = "auto";
  const letter = styled("span", "letter", rhyme < 0 ? "" : String.fromCharCode(65 + (rhyme % 26)));
  if (rhyme >= 0) letter.style.background = `hsl(${(rhyme * 137.5 + 200) % 360} 65% 80%)`;
  const row = styled("div", "line", styled("span", "number", String(line.no)), letter, text);
  row.classList.toggle("apart", Boolean(above) && (above.stanza !== line.stanza || above.no !== line.no - 1));
  return row;
}
