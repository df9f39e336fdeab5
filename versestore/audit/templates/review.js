// Shows one item at a time, and turns clicks and keys into actions.
const MOST_CHOICES = 24;
let review, state, place, cursor;
let draft = null; // what is typed for this item but not yet in the log
let previousPerson = null; // the review that was open until a new name started another
let arrived = true; // nothing was done since the review was opened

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
  [previousPerson, arrived] = [null, false];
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
  show(Math.max(items.indexOf(itemByKey.get(kept?.key)), 0), kept?.draft);
}

// A new name over someone's verdicts starts another person's review, and never relabels theirs unasked.
function sign() {
  const typed = tidied(element("reviewer").value);
  if (typed === review.name) return;
  const theirs = reviews().find((other) => other.id !== review.id && typed && other.log.length && other.name.toLowerCase() === typed.toLowerCase());
  const taken = review.name && review.log.length && typed.toLowerCase() !== review.name.toLowerCase();
  if (theirs || taken) {
    previousPerson = review.log.length ? review : null;
    return openReview(theirs ?? changed(newReview(typed), () => {}));
  }
  change((own) => (own.name = typed));
  drawPeople();
}

function button(label, action, className = "") {
  return Object.assign(styled("button", className, label), { onclick: action });
}

function drawPeople() {
  const [person, name] = [previousPerson, review.name];
  const others = review.log.length ? [person] : reviews().filter((other) => other.id !== review.id && reviewed(other));
  const resume = (other) => () => {
    previousPerson = null;
    openReview(other);
  };
  const offers = others.filter(Boolean).map((other) => button(`Go on with ${whose(other)} (${reviewed(other)} reviewed)`, resume(other)));
  if (person && name && !review.log.length) {
    offers.push(button(`I am ${person.name}: change my name to ${name}`, () => resume(changed(person, (own) => (own.name = name)))()));
  }
  if (arrived && review.log.length) offers.push(button("I am someone else", resume(newReview())));
  const heading = review.log.length ? `This is ${whose(review)}.` : "This is a new review.";
  element("people").replaceChildren(...(offers.length ? [heading, ...offers] : []));
}

// For each line that rhymes, the number of its rhyme from 0, as the reviewer's answers have it.
function rhymeNumbers(item) {
  const { lines } = poems[item.poem];
  const judged = item.kin ?? items.find((other) => other.poem === item.poem && other.kin)?.kin ?? [];
  const valueOf = grouped(judged.map((other) => [other.line, row(other).answer]), lines.map((line) => [line.no, line.group]));
  const firsts = lines.map(({ no }) => numbersIn(valueOf(no))).map((others, n) => (others.length ? Math.min(lines[n].no, ...others) : null));
  const order = [...new Set(firsts)].filter(Boolean);
  return firsts.map((first) => order.indexOf(first));
}

function drawPoem(item, answer) {
  const poem = poems[item.poem];
  const rhymes = rhymeNumbers(item);
  const rows = poem.lines.map((line, n) => {
    const own = line.no >= item.line && line.no <= item.lastLine;
    const digits = digitsIn(own && hasDigits(item) ? answer : line.digits);
    const made = verseLine(line, poem.lines[n - 1], { digits, span: own && item.span, rhyme: rhymes[n] });
    made.classList.toggle("current", own);
    made.classList.toggle("partner", isGroup(item) && numbersIn(answer).includes(line.no));
    made.classList.toggle("cursor", isGroup(item) && n === cursor);
    if (isGroup(item)) made.onclick = () => toggle(n);
    return made;
  });
  element("heading").textContent = poem.heading;
  Object.assign(element("poem"), { lang: poem.lang, className: isGroup(item) ? "grouping" : "" }).replaceChildren(...rows);
}

function drawButtons(item, answer) {
  const digits = hasDigits(item) ? digitsIn(answer) : "";
  const words = (shared(lineOf(item), digits) ?? [{ text: "", from: 0, digits }]).filter((word) => word.digits);
  const syllable = (digit, n) => button(digit, () => toggle(n), `${digit === "1" ? "strong" : ""} ${n === cursor ? "cursor" : ""}`);
  element("digits").replaceChildren(
    ...words.map((word) => styled("span", "", word.text, styled("span", "", ...[...word.digits].map((digit, n) => syllable(digit, word.from + n))))),
  );
  const { choices, allowsNone } = fieldOf(item);
  const offered = choices.length && choices.length <= MOST_CHOICES ? [...choices, ...(allowsNone ? [NONE] : [])] : [];
  element("choices").replaceChildren(...offered.map((choice) => button(choice, () => edit(choice), choice === answer ? "strong" : "")));
}

// Whether a word is no longer one token, in the store or by this reviewer's answer.
function isRecut(word) {
  const cutting = items.find((other) => fieldOf(other).notation === "tokens" && other.poem === word.poem && other.line === word.line);
  const line = lineOf(word);
  const spans = cutting && row(cutting).answer !== "-"
    ? tokenSpans(textOf(line), row(cutting).answer.split(" "))
    : line.pieces.map(([text, start]) => [start, start + [...text].length]);
  return (cutting || line.stanza) && !spans.some((span) => String(span) === String(word.span));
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
  const limit = isGroup(item) ? ` The poem has ${item.lineCount} lines.` : "";
  const advice = `Write ${fieldOf(item).hint}.`;
  element("hint").className = refused ? "faint wrong" : "faint";
  element("hint").textContent = refused && tidied(draft) ? `“${draft}” will not do. ${advice}${limit} Esc puts the value back.` : advice;
  element("answer").setAttribute("aria-invalid", refused);
  element("accepting").textContent = draft === null && isJustWrong() ? "Keep" : "Accept";
}

const isJustWrong = () => row().verdict === "wrong" && !row().correction;

function draw() {
  const item = current();
  const { answer, verdict, correction, note } = row();
  const done = state.said.size;
  const unit = { stanza: `the stanza from line ${item.line}`, poem: "the poem" }[fieldOf(item).unit] ?? `line ${item.line}`;
  drawPeople();
  drawPoem(item, answer);
  drawButtons(item, answer);
  drawHint();
  Object.assign(element("progress"), { max: items.length, value: done });
  element("count").textContent = done < items.length ? `${done} of ${items.length} reviewed` : `All ${done} reviewed. Download the sheet.`;
  element("position").textContent = `Item ${place + 1} of ${items.length}`;
  element("question").textContent = `${item.layer} of ${item.word ? `“${item.word}” in ` : ""}${unit}`;
  element("meaning").textContent = fieldOf(item).meaning;
  element("answer").value = draft ?? answer;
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
  document.querySelector(".line.current").scrollIntoView({ block: current().lastLine > current().line ? "start" : "center" });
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
  if (!confirm("Clear every verdict and note of this review? Undo brings them back.")) return;
  act({ act: "restart" });
  show(0);
}

function jump() {
  const [number] = numbersIn(element("jump").value);
  element("jump").value = "";
  go(number ? number - 1 : place);
}

function download() {
  if (!settled()) return;
  draw();
  const local = new Date(review.time - new Date(review.time).getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  const who = review.name.replace(/[^\p{L}\p{N}]+/gu, "-") || "unnamed";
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
  const key = event.key?.toLowerCase();
  if (event.altKey || event.isComposing || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  if (target.tagName === "INPUT") {
    if (key === "enter" && target.id === "answer") return accept();
    if (key === "escape" && target.id === "answer") show(place);
    if (key === "enter" || key === "escape") target.blur();
  } else if (Object.hasOwn(KEYS, key) && !(target.tagName === "BUTTON" && (key === "enter" || key === " "))) {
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
