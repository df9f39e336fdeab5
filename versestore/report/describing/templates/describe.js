const RHYME_COLOURS = ["#0072b2", "#008a62", "#b8508a", "#a87400", "#5b2d9e", "#7a3e12"], MOST_FOUND = 300, LONGEST_FIXED_FORM = 14;
const element = (id) => document.getElementById(id);
const { metres, endings, rates, partial } = JSON.parse(element("names").textContent);
// As quoting.py writes a line.
const lineOf = ([text, stanza, label, speaker, stress, quantity, places, metre, ending, rhyme, passed, subset]) =>
  ({ text, stanza, label, speaker, stress, quantity, places, metre, ending, rhyme, passed, subset });
const linesOf = (source) => JSON.parse(source.textContent).map(lineOf);

function markedLine({ text, stress, quantity, places, rhyme }, underline) {
  const last = underline && rhyme !== null && /\p{L}[\p{L}\p{M}'’]*(?=\P{L}*$)/u.exec(text);
  const span = last && [last.index, last.index + last[0].length].map((place) => [...text.slice(0, place)].length);
  const line = scannedLine(text, { places, digits: quantity ?? stress, signs: quantity ? "⏑–" : "·/", span, tag: "u" });
  const marks = line.querySelectorAll("[data-mark]");
  if (quantity && marks.length === stress?.length) marks.forEach((mark, n) => mark.classList.toggle("accented", stress[n] === "1"));
  return line;
}

// Each rhyme's place in the alphabet. Letters start again in a stanza into which no rhyme runs on, except in a poem as short as a sonnet.
function rhymeLetters(lines) {
  const lastLines = new Map(lines.map(({ rhyme }, at) => [rhyme, at])), letters = new Map(), open = new Set();
  let next = 0;
  lines.forEach(({ rhyme, stanza }, at) => {
    if (stanza !== lines[at - 1]?.stanza && !open.size && lines.length > LONGEST_FIXED_FORM) next = 0;
    if (rhyme === null) return;
    while (!letters.has(rhyme)) {
      if (!open.has(next % 26) || open.size === 26) letters.set(rhyme, next % 26);
      next++;
    }
    open[lastLines.get(rhyme) > at ? "add" : "delete"](letters.get(rhyme));
  });
  return letters;
}

function markedPoem(source, mostLines = Infinity) {
  const poem = make("div", { className: "poem", lang: source.dataset.lang }), lines = linesOf(source), letters = rhymeLetters(lines);
  lines.slice(0, mostLines).forEach((line, at) => {
    const { stanza, label, speaker, metre, rhyme } = line, above = lines[at - 1] ?? {}, letter = letters.get(rhyme);
    const heads = speaker && (speaker !== above.speaker || stanza !== above.stanza);
    if (heads) poem.append(make("div", { className: "opens speaker" }, make("small", {}, speaker)));
    const row = make("div", { className: stanza !== above.stanza && !heads ? "opens" : "" }, make("small", {}, label ?? at + 1), markedLine(line, true));
    row.append(make("b", {}, rhyme === null ? "" : String.fromCharCode(65 + letter)));
    row.append(make("small", { className: "metre", lang: "en" }, (metre !== above.metre && metres[metre]) || ""));
    row.style.setProperty("--rhyme", RHYME_COLOURS[letter % RHYME_COLOURS.length] ?? "");
    row.dataset.number = at + 1;
    poem.append(row);
  });
  return [make("h3", {}, source.dataset.title), make("p", { className: "note" }, source.dataset.byline), poem];
}

// The lines behind a number: those of a subset or a dated work that count toward a rate, or have a metre or an ending.
function foundLines({ rate, metre, ending, subset, work }) {
  const bit = rates.findIndex(([name]) => name === rate), found = [];
  for (const source of document.querySelectorAll("script[data-title]")) {
    if (work && work !== source.dataset.work) continue;
    linesOf(source).forEach((line, at) => {
      const has = rate ? (line.passed >> bit) & 1 : metre ? line.metre === metre : line.ending === ending;
      if (has && (!subset || subset === (line.subset ?? source.dataset.subset))) found.push({ source, line, number: at + 1 });
    });
  }
  const quote = ({ source, line, number }) => {
    const { title } = source.dataset, [, scene, own] = /^(.+)\.(.+)$/.exec(line.label) ?? [];
    const place = `${title}, line ${scene && title.endsWith(scene) ? own : (line.label ?? number)}`;
    const link = make("a", { href: `#${source.id.replace("text", "poem")}-${number}` }, place);
    return make("blockquote", {}, make("div", { lang: source.dataset.lang }, markedLine(line)), make("footer", {}, link));
  };
  const list = make("div", {}, ...found.slice(0, MOST_FOUND).map(quote));
  const more = make("button", { hidden: found.length <= MOST_FOUND }, "Show all");
  const count = (cut) => `${cut ? `The first ${MOST_FOUND} of ` : ""}${found.length.toLocaleString("en")} line${found.length === 1 ? "" : "s"}${partial ? " in the texts that this page holds" : ""}.`;
  const note = make("p", { className: "note" }, count(!more.hidden));
  more.onclick = () => {
    for (const one of found.slice(MOST_FOUND)) list.append(quote(one));
    [more.hidden, note.textContent] = [true, count(false)];
  };
  return [make("h3", {}, `${rates[bit]?.[1] ?? (metre ? `Lines in ${metres[metre]}` : `Lines with a ${endings[ending]} ending`)}: ${subset ?? work ?? "all"}`), note, list, more];
}

// A poem or a list of lines takes the page's place, under an address of its own, so that it prints whole and Back returns.
const scrolled = new Map();
let address = null;
function route() {
  scrolled.set(address, scrollY);
  const wasReading = !element("reader").hidden;
  const [, poem, line, query] = /^#(?:poem-(\d+)(?:-(\d+))?|lines\?(.*))$/.exec(location.hash) ?? [], source = element(`text-${poem}`);
  const shown = source ? markedPoem(source) : query ? foundLines(Object.fromEntries(new URLSearchParams(query))) : [];
  element("reader").lastElementChild.replaceChildren(...shown);
  element("reader").hidden = !shown.length;
  element("close").onclick = address === null ? null : (event) => (event.preventDefault(), history.back());
  address = location.hash;
  const chosen = element("reader").querySelector(`[data-number="${line}"]`);
  chosen?.classList.add("chosen");
  if (chosen) chosen.scrollIntoView({ block: "center" });
  else if (shown.length || wasReading) scrollTo(0, source ? 0 : (scrolled.get(address) ?? 0));
  if (wasReading && !shown.length) fitTables();
}

for (const quoted of document.querySelectorAll("[data-line]")) quoted.replaceWith(markedLine(lineOf(JSON.parse(quoted.dataset.line))));
const specimen = document.querySelector("script[data-title]");
if (specimen) element("specimen").append(...markedPoem(specimen, LONGEST_FIXED_FORM));
document.addEventListener("keydown", ({ key }) => key === "Escape" && !element("reader").hidden && element("close").click());
addEventListener("hashchange", route);
route();
