// A text or a list of lines takes the page's place, under an address of its own, so that it prints whole and Back returns:
// #poem-7 and #poem-7-12 (at its line 12), #lines-3-20 (the lines that are in both sets), #find?words=...
const FIRST_LINES = 300;
const { sets, partial, unit } = JSON.parse(element("line-sets").textContent);
const heldPoems = [...document.querySelectorAll("script[id^=held-]")];
const counted = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

// Each poem that has lines in all these sets, with their numbers.
function linesIn(chosen) {
  const votes = new Uint8Array(heldPoems.reduce((sum, { dataset }) => sum + Number(dataset.lines), 0));
  for (const [, steps] of chosen) {
    let at = 0;
    steps.forEach((step, n) => {
      for (const end = at + step; at < end; at++) votes[at] += n % 2;
    });
  }
  let end = 0;
  return heldPoems.flatMap((source) => {
    const only = [...votes.subarray(end, (end += Number(source.dataset.lines)))].flatMap((count, at) => (count === chosen.length ? [at + 1] : []));
    return only.length ? [{ poem: JSON.parse(source.textContent), only }] : [];
  });
}

// The same for the lines that have some words, whatever their capitals, accents and apostrophes.
function linesWith(words) {
  const fold = (text) => plain(text).replace(/[’‘ʼ]/g, "'").replace(/\s/g, " ").replaceAll("ς", "σ"), sought = fold(words).trim();
  return (sought ? heldPoems : []).flatMap((source) => {
    const poem = JSON.parse(source.textContent), only = [];
    poem.lines.spans = poem.lines.text.map((text, at) => {
      const folded = fold(text), spans = [];
      if (!folded.includes(sought)) return spans;
      const places = [...text].flatMap((letter, place) => Array(fold(letter).length).fill(place));
      for (let from = 0; (from = folded.indexOf(sought, from)) >= 0; from += sought.length) spans.push([places[from], places[from + sought.length] ?? [...text].length]);
      only.push(at + 1);
      return spans;
    });
    return only.length ? [{ poem, only }] : [];
  });
}

function drawn(poem, only) {
  const view = make("div");
  drawPoem(view, poem, { only, anchor: `poem-${poem.id}` });
  return view;
}

// What the signs mean, and where this is from, for whoever has only the paper.
function keyTo(poems) {
  const has = (column) => poems.some(({ lines }) => column in lines);
  const signs = has("quantity") ? "A dash marks a long syllable and a cup a short one; an accented vowel is bold." : has("stress") && "/ marks a stressed syllable and × an unstressed one.";
  return make("p", { className: "note" }, [signs, has("rhyme") && "Lines that rhyme have the same letter and colour.", `From “${pageTitle}”.`].filter(Boolean).join(" "));
}

function listOf(title, found, most = FIRST_LINES) {
  const total = found.reduce((sum, { only }) => sum + only.length, 0), list = make("div");
  let room = most;
  for (const { poem, only } of found) {
    if (room <= 0) break;
    const heading = make("h3", {}, make("a", { href: `#poem-${poem.id}` }, poem.title), " ", make("small", { className: "note" }, poem.byline));
    list.append(heading, drawn(poem, only.slice(0, room)));
    room -= only.length;
  }
  const size = `${total > most ? `The first ${most} of ` : ""}${counted(total, unit)}, in ${counted(found.length, "text")}.`;
  const more = make("button", { hidden: total <= most, onclick: () => present(listOf(title, found, Infinity)) }, "Show all");
  const note = make("p", { className: "byline" }, size, partial ? " This page holds only some of the texts, so there may be more." : "");
  return [make("h1", {}, title), note, keyTo(found.map(({ poem }) => poem)), list, more];
}

function addressed() {
  const [, id, numbers, query] = /^#(?:poem-(\d+)(?:-\d+)?|lines-([\d-]+)|find\?(.*))$/.exec(location.hash) ?? [];
  const chosen = numbers?.split("-").map((number) => sets[number]), words = query && new URLSearchParams(query).get("words");
  if (chosen?.every(Boolean)) return listOf(chosen.map(([name]) => name).join(" · "), linesIn(chosen));
  if (words) return listOf(`Every ${unit} with “${words}”`, linesWith(words));
  const poem = element(`held-${id}`) && JSON.parse(element(`held-${id}`).textContent);
  return poem ? [make("h1", {}, poem.title), make("p", { className: "byline" }, poem.byline), keyTo([poem]), drawn(poem)] : [];
}

function present(parts) {
  element("reader").lastElementChild.replaceChildren(...parts);
  element("reader").hidden = !parts.length;
  document.title = parts.length ? `${parts[0].textContent} · ${pageTitle}` : pageTitle;
}

// The browser cannot put back the scrolling or the focus of what was hidden, so each step of its history keeps its own.
const pageTitle = document.title, left = new Map();
let step = null;
function route() {
  const wasReading = !element("reader").hidden, isNew = !history.state;
  if (isNew) history.replaceState({ key: Math.random(), hasBack: step !== null }, "");
  step = history.state.key;
  present(addressed());
  if (!wasReading && element("reader").hidden) return;
  fitTables();
  if (element("reader").hidden) element(location.hash.slice(1))?.scrollIntoView();
  else scrollTo(0, 0);
  revealTarget();
  left.get(step)?.link?.focus({ preventScroll: true });
  if (left.has(step)) scrollTo(0, left.get(step).top);
}

const noteLeaving = (link) => left.set(step, { top: scrollY, link });
document.addEventListener("click", ({ target }) => target.closest("a[href^='#']") && noteLeaving(target.closest("a")));
for (const form of document.querySelectorAll("form[role=search]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    noteLeaving(form.words);
    location.hash = `find?${new URLSearchParams(new FormData(form))}`;
  };
}
element("close").onclick = (event) => {
  if (!history.state.hasBack) return;
  event.preventDefault();
  history.back();
};
document.addEventListener("keydown", ({ key, target }) => key === "Escape" && !element("reader").hidden && !target.form && element("close").click());
addEventListener("hashchange", route);
route();
