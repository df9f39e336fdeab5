// The view of a scanned poem, as pages/poems.py gives it. All places come from the store, and count characters, not UTF-16 units.
const LONGEST_FIXED_FORM = 14;

// A poem's lines as rows. A line may also bring `digits` and `signs` to draw in place of its stress, and `spans` to highlight.
function linesOf({ lines }) {
  return Array.isArray(lines) ? lines : lines.text.map((_, at) => Object.fromEntries(Object.entries(lines).map(([name, values]) => [name, values[at]])));
}

// Each rhyme's place in the alphabet. Letters start again in a stanza into which no rhyme runs on, except in a poem as short as a sonnet.
function rhymeLetters(lines, size = lines.length) {
  const lastLines = new Map(lines.map(({ rhyme }, at) => [rhyme, at])), letters = new Map(), open = new Set();
  let next = 0;
  lines.forEach(({ rhyme, stanza }, at) => {
    if (stanza !== lines[at - 1]?.stanza && !open.size && size > LONGEST_FIXED_FORM) next = 0;
    if (rhyme == null) return;
    while (!letters.has(rhyme)) {
      if (!open.has(next % 26) || open.size === 26) letters.set(rhyme, next % 26);
      next++;
    }
    open[lastLines.get(rhyme) > at ? "add" : "delete"](letters.get(rhyme));
  });
  return letters;
}

function pickable(part, kind, number = "") {
  Object.assign(part.dataset, { pick: kind, number });
  return Object.assign(part, { role: "button", tabIndex: -1 });
}

// A line's text, with a sign over each syllable's nucleus. Digits that count the syllables differently stand after it.
function scannedLine(line, picks = []) {
  const { places, stress, quantity } = line, letters = [...line.text], marks = new Map();
  const digits = [...(line.digits ?? quantity ?? stress ?? "")], signs = line.signs ?? (quantity ? "⏑–" : "×/"), fits = digits.length === places?.length;
  if (fits) places.forEach((place, n) => marks.set(place, [...(marks.get(place) ?? []), n]));
  const stretch = (from, to) => {
    const parts = [];
    for (let at = from, end; at < to; at = end) {
      for (end = at + 1; end < to && !marks.has(end) && (!marks.has(at) || /\p{M}/u.test(letters[end])); ) end++;
      const text = letters.slice(at, end).join(""), syllables = marks.get(at);
      parts.push(syllables ? make("span", {}, text) : text);
      if (syllables) parts.at(-1).dataset.mark = syllables.map((n) => signs[digits[n]]).join("");
      if (syllables && quantity && stress?.length === digits.length && stress[syllables[0]] === "1") parts.at(-1).className = "accented";
    }
    return parts;
  };
  const kind = picks.find((pick) => pick === "word" || pick === "syllable");
  const spans = (kind === "word" ? line.tokens : kind && fits ? line.syllables : line.spans) ?? [];
  const verse = make("p", { className: "verse", dir: "auto" });
  let done = 0;
  spans.forEach(([from, to], n) => {
    const [start, end] = [Math.max(from, done), Math.max(to, done)], inside = stretch(start, end);
    if (kind === "word" && !/[\p{L}\p{N}]/u.test(letters.slice(start, end).join(""))) return;
    verse.append(...stretch(done, start), kind ? pickable(make("span", {}, ...inside), kind, n + 1) : make("mark", {}, ...inside));
    done = end;
  });
  verse.append(...stretch(done, letters.length));
  const apart = (digit, n) => (kind === "syllable" ? pickable(make("span", {}, signs[digit]), kind, n + 1) : signs[digit]);
  if (digits.length && !fits) verse.append("  ", make("code", {}, ...digits.map(apart)));
  return verse;
}

// Fill `view`, and return a row for each line. The numbers in `marked` are highlighted, and with an `anchor` line 5 has the id anchor-5.
// Of a whole poem, `only` some lines may be drawn.
// What `picks` names (syllable or word, rhyme, line) can be clicked, which sends a "pick" event with the detail {kind, poem, line, number}.
function drawPoem(view, poem, { picks = [], marked = [], anchor, only } = {}) {
  const all = linesOf(poem), lines = only?.map((no) => all[no - 1]) ?? all, letters = rhymeLetters(all, poem.size), chosen = new Set(marked), drawn = new DocumentFragment();
  const hues = new Map([...letters.keys()].map((rhyme, n) => [rhyme, (n * 137.5 + 200) % 360]));
  const rows = lines.map((line, at) => {
    const { no, stanza, speaker, metre, rhyme } = line, above = lines[at - 1] ?? {};
    const opens = stanza !== above.stanza || no !== above.no + 1, heads = speaker && (opens || speaker !== above.speaker);
    const number = make(anchor && !picks.includes("line") ? "a" : "span", { className: "number" }, line.label ?? no);
    const letter = make("b", { className: "letter" }, rhyme == null ? "" : String.fromCharCode(65 + letters.get(rhyme)));
    const named = make("small", { className: "metre", lang: "en" }, (metre !== above.metre && poem.metres?.[metre]) || "");
    const row = make("div", { className: opens && !heads ? "line opens" : "line" }, make("small", {}, number), letter, scannedLine(line, picks), named);
    row.dataset.line = no;
    row.classList.toggle("marked", chosen.has(no));
    if (anchor) [row.id, number.href] = [`${anchor}-${no}`, `#${anchor}-${no}`];
    if (rhyme != null) letter.style.setProperty("--rhyme", `hsl(${hues.get(rhyme)} 65% 84%)`);
    if (picks.includes("line")) pickable(number, "line").ariaLabel = `Line ${no}`;
    if (picks.includes("rhyme")) pickable(letter, "rhyme").ariaLabel = `Rhyme of line ${no}: ${letter.textContent || "none"}`;
    drawn.append(...(heads ? [make("div", { className: "speaker" }, speaker)] : []), row);
    return row;
  });
  view.classList.add("poem");
  view.lang = poem.lang;
  view.replaceChildren(drawn);
  if (picks.length) listenForPicks(view, poem);
  return rows;
}

// The poem is one stop for Tab, and the arrow keys move within it.
function listenForPicks(view, poem) {
  const within = (holder) => [...holder.querySelectorAll("[data-pick]")];
  let stop = view.querySelector(".marked [data-pick]") ?? view.querySelector("[data-pick]");
  if (stop) stop.tabIndex = 0;
  const moveTo = (part) => {
    stop.tabIndex = -1;
    Object.assign((stop = part), { tabIndex: 0 }).focus();
  };
  view.onclick = ({ target }) => {
    const part = target.closest("[data-pick]");
    if (!part) return;
    moveTo(part);
    const detail = { kind: part.dataset.pick, poem: poem.id, line: Number(part.closest(".line").dataset.line), number: Number(part.dataset.number) || null };
    part.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail }));
  };
  view.onkeydown = (event) => {
    const { target, key } = event, step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (!target.dataset.pick || event.altKey || event.metaKey || !(step || key === "Enter" || key === " ")) return;
    event.preventDefault();
    if (!step) return target.click();
    const row = target.closest(".line"), rows = [...view.querySelectorAll(".line:has([data-pick])")];
    const across = key === "ArrowLeft" || key === "ArrowRight", parts = within(across ? view : (rows[rows.indexOf(row) + step] ?? row));
    moveTo(across ? (parts[parts.indexOf(target) + step] ?? target) : (parts[within(row).indexOf(target)] ?? parts.at(-1)));
  };
}
