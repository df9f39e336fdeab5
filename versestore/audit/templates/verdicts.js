// A review is a log of one person's actions, and the verdicts follow from it. An action is one of:
//   {act: "edit" | "accept", key, answer}   the right value of an item
//   {act: "reject" | "clear", key}          it is wrong, with no correction; it has no verdict after all
//   {act: "note", key, text}   {act: "undo"}   {act: "restart"}, which a browser may have kept from an older page
const itemByKey = new Map(items.map((item) => [item.key, item]));
const isGroup = (item) => fieldOf(item).notation === "group";

// The items of one layer in one poem, whose answers about groups must agree with each other.
const kin = new Map();
for (const item of items.filter(isGroup)) {
  const key = `${item.poem} ${item.layer}`;
  item.kin = kin.set(key, kin.get(key) ?? []).get(key);
  item.kin.push(item);
}

function inForce(log) {
  const actions = [];
  for (const action of log) action.act === "undo" ? actions.pop() : actions.push(action);
  return actions;
}

// Make each line and the lines of its answer one group, in turn. Returns the value of any line.
function grouped(statements, start = []) {
  const groups = new Map(start);
  for (const [line, answer] of statements) {
    const group = Symbol();
    for (const no of [line, ...numbersIn(answer)]) groups.set(no, group);
  }
  const members = new Map();
  for (const [no, group] of groups) if (group !== null) members.set(group, members.get(group) ?? []).get(group).push(no);
  return (line) => groupValue((members.get(groups.get(line)) ?? []).filter((no) => no !== line));
}

// The value that an item shows. For a group it also follows from the answers on other lines, of which the later win.
function answerOf(said, item) {
  if (!item.kin) return said.get(item.key)?.answer ?? item.value;
  const raw = item.kin.map((other) => [other.line, other.value]);
  const answered = item.kin.filter((other) => said.get(other.key)?.answer).sort((a, b) => said.get(a.key).turn - said.get(b.key).turn);
  const valueOf = grouped([...raw, ...answered.map((other) => [other.line, said.get(other.key).answer])]);
  // The store gets only the final answers, so only they may show.
  return grouped([...raw, ...answered.map((other) => [other.line, valueOf(other.line)])])(item.line);
}

// What the reviewer has said of each item, and their notes.
function replayed(log) {
  const said = new Map();
  const notes = new Map();
  let editing = null; // how things stood before the present run of edits to one item
  for (const [turn, { act, key, answer, text }] of inForce(log).entries()) {
    if (act === "note") {
      notes.set(key, text);
      continue;
    }
    if (act !== "edit") editing = null;
    else if (editing?.key !== key) editing = { key, said: said.get(key), answer: answerOf(said, itemByKey.get(key)) };
    if (act === "restart") [said, notes].forEach((kept) => kept.clear());
    else if (editing?.answer === answer && editing) editing.said ? said.set(key, editing.said) : said.delete(key);
    else if (act === "clear") said.delete(key);
    else said.set(key, { turn, answer });
  }
  return { said, notes };
}

// An item's row of the sheet, and the value that it shows.
function rowOf({ said, notes }, item) {
  const answer = answerOf(said, item);
  const given = said.get(item.key);
  const verdict = !given ? "" : given.answer && answer === item.value ? "ok" : "wrong";
  return { answer, verdict, correction: verdict === "wrong" && given.answer ? answer : "", note: notes.get(item.key) ?? "" };
}

function sheet(review) {
  const inert = (text) => (/^(?![-+]\d+(\.\d+)?$)\s*[-+=@]./s.test(text) ? `'${text}` : text);
  const state = replayed(review.log);
  const rows = items.map((item) => {
    const { verdict, correction, note } = rowOf(state, item);
    const filled = {
      verdict,
      correction: correction && fieldOf(item).notation === "digits" ? `'${correction}` : inert(correction),
      note: inert(note),
      reviewer: inert(review.name),
      review: `${review.id}@${new Date(review.time).toISOString()}`,
    };
    return columns.map((column, n) => filled[column] ?? item.cells[n]);
  });
  return [columns, ...rows].map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",") + "\r\n").join("");
}
