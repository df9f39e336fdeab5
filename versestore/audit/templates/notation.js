// Reads what a reviewer types, exactly as the import will: see annotation/corrections/notation.py.
const NONE = "none";

const fieldOf = (item) => fields[item.layer];
const lineOf = (item) => poems[item.poem].lines.find((line) => line.no === item.line);
const numbersIn = (text) => (text.match(/\d+/g) ?? []).map(Number);
const groupValue = (numbers) => [...new Set(numbers)].sort((a, b) => a - b).join(" ") || NONE;
const tidied = (typed) => typed.normalize("NFC").replace(/[\s\x1c-\x1f\x85]+/g, " ").replace(/^[ \u200b]+|[ \u200b]+$/g, "");

// Where each token starts and ends in its line, in characters; null for one that is not there.
function tokenSpans(text, forms) {
  let end = 0;
  return forms.map((form) => {
    const start = text.indexOf(form, end);
    if (start < 0) return null;
    end = start + form.length;
    return [start, end].map((place) => [...text.slice(0, place)].length);
  });
}

function isPhoneme(text) {
  const sound = text.replace(/^[ˈˌ]+/, "").normalize("NFD");
  const letters = sound.match(/[\p{Ll}\p{Lo}]/gu) ?? [];
  if (!letters.length || /[ˈˌ]|[^\p{L}\p{M}]/u.test(sound)) return false;
  const vowels = letters.filter((letter) => rules.vowels.includes(letter)).length;
  if (vowels === letters.length) return vowels <= 3;
  return !vowels && letters.length <= 2 && (!/^[ˈˌ]/.test(text) || sound.includes("\u0329"));
}

// Each gives the value that a text means, or nothing.
const READERS = {
  digits(text, { digitCounts: [fewest, most] }) {
    const digits = text.replace(/[ '’]/g, "").replaceAll("+", "1").replaceAll("-", "0");
    return /^[01]+$/.test(digits) && text !== "-" && digits.length >= fewest && digits.length <= most && digits;
  },
  tokens(text, item) {
    const letters = (words) => words.replace(/[^\p{L}\p{N}]/gu, "");
    const line = lineOf(item).text;
    return tokenSpans(line, text.split(" ")).every(Boolean) && letters(text) === letters(line) && text;
  },
  phonemes(typed, item) {
    const text = typed.replace(/^[/[\] ]+|[/[\] ]+$/g, "").replaceAll("'", "ˈ").replaceAll(":", "ː");
    const known = item.value === "-" ? [] : item.value.replace(/[ˈˌ]/g, "").split(" ");
    return text.split(" ").every((sound) => known.includes(sound.replace(/^[ˈˌ]+/, "")) || isPhoneme(sound)) && text;
  },
  group(text, item) {
    if (/^(no|-|0)$/i.test(text)) return NONE;
    const numbers = /^\d{1,9}([ ,;.]+\d{1,9})*$/.test(text) ? numbersIn(text) : [];
    const others = numbers.filter((no) => no !== item.line);
    return others.length && numbers.every((no) => no >= 1 && no <= item.lineCount) && groupValue(others);
  },
  plain(text, item) {
    const { choices, spellings, type, regex } = fieldOf(item);
    if (choices.length) return choices.includes(text) ? text : new Map(spellings).get(text.toLowerCase());
    if (type === "integer") return /^-?\d{1,9}$/.test(text) && String(Number(text));
    const joined = text.replaceAll(" ", "");
    const forms = [text, joined.slice(0, 1).toUpperCase() + joined.slice(1).toLowerCase(), text.toLowerCase(), text.toUpperCase()];
    return forms.find((form) => !regex || new RegExp(regex, regex.includes("\\p{") ? "u" : "").test(form));
  },
};

// The typed text in the sheet's notation, or null if the import would refuse it.
function parsed(item, typed) {
  const text = tidied(typed);
  if (text === tidied(item.value)) return item.value;
  const line = lineOf(item).text;
  const misread = (text.match(new RegExp(rules.misread, "gu")) ?? []).some((found) => [...found].some((char) => !line.includes(char)));
  if (!text || misread || new RegExp(`^(${rules.error})$`).test(text)) return null;
  if (fieldOf(item).allowsNone && text.toLowerCase() === NONE) return NONE;
  return READERS[fieldOf(item).notation](text, item) || null;
}
