// Shows one item at a time, and turns clicks and keys into actions.
const MOST_CHOICES = 24;
let review, state, place, cursor;
let draft = null; // what is typed for this item but not yet in the log
let afresh = false; // "Start again" was pressed, so even a known name gets a new review
let arrived = true; // nothing was done since the review was opened

const styled = (tag, className, ...children) => make(tag, { className }, ...children);
const current = () => items[place];
const row = (item = current()) => rowOf(state, item);
const hasDigits = (item) => fieldOf(item).notation === "digits";
const digitsIn = (text) => (text ?? "").replace(/[^01]/g, "");
const reviewed = (other) => replayed(other.log).said.size;
const whose = (other) => (other.name ? `${other.name}'s review` : "the review with no name");
const keepPlace = () => save(`place/${review.id}`, { key: current().key, draft });

function change(edit) {
  review = changed(review, edit);
  state = replayed(review.log);
}

function act(action) {
  arrived = false;
  change(({ log }) => {
    // A note is one action, however many keys it took.
    if (action.act === "note" && log.at(-1)?.act === "note" && log.at(-1).key === current().key) log.pop();
    log.push({ key: current().key, ...action });
  });
}

function openReview(other) {
  [review, arrived] = [other, true];
  state = replayed(review.log);
  noteOpen(review);
  const kept = load(`place/${review.id}`);
  element("reviewer").value = review.name;
  element("welcome").hidden = Boolean(review.name);
  element("work").hidden = element("download").disabled = !review.name;
  show(Math.max(items.indexOf(itemByKey.get(kept?.key)), 0), kept?.draft);
  if (!review.name) element("reviewer").focus();
}

// Whether one name only adds words to the other, as a surname does. The import judges alike, in reviews.py.
function samePerson(...names) {
  const [shorter, longer] = names.map((name) => name.toLowerCase().split(" ")).sort((a, b) => a.length - b.length);
  return shorter.every((word) => longer.includes(word)) && !longer.some((word) => /\d/.test(word) && !shorter.includes(word));
}

// A new name is a new review, so nobody's verdicts pass to another person.
function sign() {
  const typed = tidied(element("reviewer").value);
  if (!typed || typed === review.name) return void (element("reviewer").value = review.name);
  const theirs = !afresh && reviews().findLast((other) => other.log.length && other.name.toLowerCase() === typed.toLowerCase());
  const stays = !review.name || !review.log.length || samePerson(typed, review.name);
  afresh = false;
  openReview(theirs && theirs.id !== review.id ? theirs : changed(stays ? review : newReview(), (renamed) => (renamed.name = typed)));
}

function button(label, action, className = "") {
  return Object.assign(styled("button", className, label), { onclick: action });
}

function drawPeople() {
  const others = review.log.length ? [] : reviews().filter((other) => other.id !== review.id && reviewed(other));
  const offers = others.map((other) => button(`Go on with ${whose(other)} (${reviewed(other)} reviewed)`, () => openReview(other)));
  if (arrived && review.log.length) offers.push(button("I am someone else", () => openReview(newReview())));
  const heading = review.log.length ? `This is ${whose(review)}.` : "This is a new review.";
  element("people").replaceChildren(...(offers.length ? [heading, ...offers] : []));
}

// Each line's rhyme as the reviewer's answers have it, named by its first line.
function rhymesOf(item) {
  const { lines } = poems[item.poem];
  const judged = item.kin ?? items.find((other) => other.poem === item.poem && other.kin)?.kin ?? [];
  const valueOf = grouped(judged.map((other) => [other.line, row(other).answer]), lines.map((line) => [line.no, line.group]));
  return lines.map(({ no }) => numbersIn(valueOf(no))).map((others, n) => (others.length ? Math.min(lines[n].no, ...others) : null));
}

function drawContext(item, answer) {
  const poem = poems[item.poem], rhymes = rhymesOf(item);
  const isOwn = ({ no }) => no >= item.line && no <= item.lastLine;
  const lines = poem.lines.map((line, n) => ({
    ...line, rhyme: rhymes[n], signs, spans: isOwn(line) && item.span ? [item.span] : [],
    ...(isOwn(line) && hasDigits(item) && { digits: digitsIn(answer), signs: fieldOf(item).signs }),
  }));
  element("heading").textContent = poem.heading;
  element("poem").className = isGroup(item) ? "grouping" : "";
  const rows = drawPoem(element("poem"), { ...poem, lines }, { marked: lines.filter(isOwn).map(({ no }) => no) });
  for (const [n, made] of isGroup(item) ? rows.entries() : []) {
    made.classList.toggle("partner", numbersIn(answer).includes(lines[n].no));
    made.classList.toggle("cursor", n === cursor);
    made.onclick = () => toggle(n);
  }
}

function drawButtons(item, answer) {
  const digits = hasDigits(item) ? digitsIn(answer) : "";
  const { text, syllables } = lineOf(item), letters = [...text];
  const spelt = (n) => (syllables.length === digits.length ? letters.slice(...syllables[n]).join("") : "") || "\u00a0";
  const syllable = (digit, n) => button(digit, () => toggle(n), `${digit === "1" ? "strong" : ""} ${n === cursor ? "cursor" : ""}`);
  const opensWord = (n) => syllables.length === digits.length && n && syllables[n][0] > syllables[n - 1][1];
  element("digits").replaceChildren(...[...digits].map((digit, n) => styled("span", opensWord(n) ? "opens" : "", spelt(n), syllable(digit, n))));
  const { choices, allowsNone } = fieldOf(item);
  const offered = choices.length && choices.length <= MOST_CHOICES ? [...choices, ...(allowsNone ? [NONE] : [])] : [];
  element("choices").replaceChildren(...offered.map((choice) => button(choice, () => edit(choice), choice === answer ? "strong" : "")));
}

// Whether a word or syllable is now cut differently, in the store or by this reviewer's answer.
function isRecut(word) {
  const cutting = items.find((other) => fieldOf(other).notation === "tokens" && other.poem === word.poem && other.line === word.line);
  const line = lineOf(word);
  const spans = cutting && row(cutting).answer !== "-"
    ? tokenSpans(line.text, row(cutting).answer.split(" "))
    : line.tokens;
  const parts = fieldOf(word).unit === "syllable" ? line.syllables : spans;
  return (cutting || line.stanza) && !parts.some((span) => String(span) === String(word.span));
}

function caution(item, { answer, verdict }) {
  if (item.span && isRecut(item)) {
    return `“${item.word}” is now cut differently. Your verdict counts toward the accuracy, but a correction cannot apply.`;
  }
  if (fieldOf(item).notation === "tokens") {
    const lost = items.filter((other) => other.span && other.poem === item.poem && other.line === item.line && row(other).correction && isRecut(other));
    return lost.map((other) => `Your ${other.layer} for “${other.word}” (item ${items.indexOf(other) + 1}) cannot apply, as the word is now cut differently.`).join(" ");
  }
  const follows = answer !== item.value && (!verdict || state.said.get(item.key).answer !== answer);
  return follows ? `This follows from your answer on another line. The tagger had ${item.value}.` : "";
}

function drawHint() {
  const item = current();
  const refused = draft !== null && parsed(item, draft) === null;
  const limit = isGroup(item) ? ` The poem has ${item.lineCount} lines.` : hasDigits(item) ? ` The line can have ${item.digitCounts.join(" to ")} syllables.` : "";
  const advice = `Write ${fieldOf(item).hint}.`;
  element("hint").className = refused ? "faint wrong" : "faint";
  element("hint").textContent = refused && tidied(draft) ? `“${draft}” will not do. ${advice}${limit} Esc puts the value back.` : advice;
  element("answer").setAttribute("aria-invalid", refused);
  const cuts = fieldOf(item).notation === "tokens" ? tidied(draft ?? row().answer).split(" ") : [];
  element("cuts").replaceChildren(...cuts.map((token) => styled("span", "", token)));
  element("answer").style.height = "auto";
  element("answer").style.height = `${element("answer").scrollHeight + 2}px`;
  element("accepting").textContent = draft === null && isJustWrong() ? "Keep" : "Accept";
}

const isJustWrong = () => row().verdict === "wrong" && !row().correction;

function draw() {
  const item = current();
  const { answer, verdict, correction, note } = row();
  const done = state.said.size;
  const unit = { stanza: `the stanza from line ${item.line}`, poem: "the poem" }[fieldOf(item).unit] ?? `line ${item.line}`;
  drawPeople();
  drawContext(item, answer);
  drawButtons(item, answer);
  element("answer").value = draft ?? answer;
  drawHint();
  Object.assign(element("progress"), { max: items.length, value: done });
  element("count").textContent = done < items.length ? `${done} of ${items.length} reviewed` : `All ${done} reviewed.${element("download").checkVisibility() ? " Download the sheet." : ""}`;
  element("position").textContent = `Item ${place + 1} of ${items.length}`;
  element("question").textContent = `${item.layer} of ${item.word ? `“${item.word}” in ` : ""}${unit}`;
  element("meaning").textContent = fieldOf(item).meaning;
  element("note").value = note;
  const wrong = correction ? `Wrong: corrected from ${item.value}` : "Wrong, with no correction";
  Object.assign(element("verdict"), { className: verdict, textContent: { ok: "Right", wrong }[verdict] ?? "Not reviewed" });
  element("caution").textContent = caution(item, row());
  element("undo").disabled = !inForce(review.log).length;
  element("marking").textContent = hasDigits(item) ? "choose a syllable, and change it" : "choose a line, and mark or unmark it";
  for (const help of document.querySelectorAll(".marks")) help.hidden = !hasDigits(item) && !isGroup(item);
  document.querySelector(".line.cursor")?.scrollIntoView({ block: "nearest" });
}

function show(to, typed = null) {
  place = Math.max(0, Math.min(to, items.length - 1));
  draft = typed;
  keepPlace();
  cursor = isGroup(current()) ? poems[current().poem].lines.indexOf(lineOf(current())) : 0;
  draw();
  document.querySelector(".line.marked").scrollIntoView({ block: current().lastLine > current().line ? "start" : "center" });
}

// Put what was typed into the log. If it will not do, the reviewer stays here until it is mended or dropped.
function settled() {
  if (draft === null) return true;
  const answer = tidied(draft) ? parsed(current(), draft) : row().answer;
  if (answer === null) {
    element("answer").focus();
    return false;
  }
  if (answer !== row().answer) act({ act: "edit", answer });
  dropDraft();
  return true;
}

function dropDraft() {
  draft = null;
  keepPlace();
}

function go(to) {
  if (!settled()) return;
  document.activeElement.blur();
  show(to);
}

function edit(answer) {
  dropDraft();
  if (answer !== row().answer) act({ act: "edit", answer });
  draw();
}

function move(step) {
  const length = isGroup(current()) ? poems[current().poem].lines.length : row().answer.length;
  cursor = Math.max(0, Math.min(cursor + step, length - 1));
  draw();
}

function toggle(position) {
  if (!settled()) return;
  const [item, { answer }] = [current(), row()];
  cursor = position;
  if (isGroup(item)) {
    const [no, others] = [poems[item.poem].lines[position].no, numbersIn(answer)];
    edit(no === item.line ? answer : groupValue(others.includes(no) ? others.filter((other) => other !== no) : [...others, no]));
  } else if (hasDigits(item) && /^[01]+$/.test(answer) && position < answer.length) {
    edit(answer.slice(0, position) + (answer[position] === "1" ? "0" : "1") + answer.slice(position + 1));
  }
}

function accept() {
  const typed = draft !== null && tidied(draft);
  if (!settled()) return;
  if (!row().verdict || (typed && isJustWrong())) act({ act: "accept", answer: row().answer });
  go(place + 1);
}

function reject() {
  dropDraft();
  if (!isJustWrong()) act({ act: "reject" });
  go(place + 1);
}

function clear() {
  if (row().verdict) act({ act: "clear" });
  show(place);
}

function undo() {
  const last = draft === null && inForce(review.log).at(-1);
  if (last) act({ act: "undo" });
  show(last ? items.indexOf(itemByKey.get(last.key)) : place);
}

function restart() {
  afresh = true;
  openReview(newReview());
}

function jump() {
  const [number] = numbersIn(element("jump").value);
  element("jump").value = "";
  go(number ? number - 1 : place);
}

function download() {
  if (!settled()) return;
  draw();
  element("problem").textContent = review.log.length ? "" : `There is nothing to download yet in ${whose(review)}.`;
  if (!review.log.length) return;
  const local = new Date(review.time - new Date(review.time).getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  const who = review.name.replace(/[^\p{L}\p{N}]+/gu, "-");
  saveFile(`${name}-${who}-${time}.csv`, "text/csv", `\ufeff${sheet(review)}`);
}

const KEYS = {
  enter: accept,
  x: reject,
  u: clear,
  z: undo,
  d: download,
  e: () => element("answer").select() ?? element("answer").focus(),
  n: () => element("note").focus(),
  j: () => element("jump").focus(),
  g: () => go(Math.max(items.findIndex((item) => !state.said.has(item.key)), 0)),
  escape: () => show(place),
  " ": () => toggle(cursor),
  arrowleft: () => move(-1),
  arrowright: () => move(1),
  arrowup: () => go(place - 1),
  arrowdown: () => go(place + 1),
};

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // Where the keyboard writes another alphabet, a letter's shortcut is the key in its place.
  const key = ((/^[^\0-\x7f]$/.test(event.key) && /^Key(.)$/.exec(event.code)?.[1]) || event.key)?.toLowerCase();
  if (event.altKey || event.isComposing || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  if (target.matches("input, textarea")) {
    if (key === "enter" && target.id === "answer") return event.preventDefault(), accept();
    if (key === "escape" && target.id === "answer") show(place);
    if ((key === "enter" || key === "escape") && (review.name || tidied(target.value))) target.blur();
  } else if (review.name && Object.hasOwn(KEYS, key) && !(target.tagName === "BUTTON" && (key === "enter" || key === " "))) {
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) KEYS[key](); // a held Enter would pass items unseen
  }
});

const BUTTONS = { accept, reject, clear, undo, restart, download, previous: KEYS.arrowup, next: KEYS.arrowdown };
for (const [id, action] of Object.entries(BUTTONS)) {
  element(id).onclick = () => {
    element(id).blur();
    action();
  };
}
element("answer").oninput = (event) => {
  draft = event.target.value;
  keepPlace();
  drawHint();
};
element("note").oninput = (event) => {
  act({ act: "note", text: event.target.value });
  element("undo").disabled = false;
};
element("reviewer").onchange = sign;
element("jump").onchange = jump;
addEventListener("pagehide", sign);
addEventListener("storage", (event) => {
  if (event.key !== `${PREFIX}review/${review.id}`) return;
  review = load(`review/${review.id}`) ?? review;
  state = replayed(review.log);
  element("reviewer").value = review.name;
  draw();
});
const id = lastOpen();
openReview(load(`review/${id}`) ?? { ...newReview(), ...(id && { id }) });
