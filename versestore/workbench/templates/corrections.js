// Turns a click in the poem into a correction: at once for a syllable, and through a small form for the rest.
const { fields, place, corrected, ...shown } = JSON.parse(element("correctable").textContent);
const lines = new Map(linesOf(shown).map((line) => [line.no, line])), editor = element("editor"), LINES_AROUND = 14, RANKS = { lemma: -1, tokens: 1 };
const about = (layer, line, word) => ({ ...place, layer, line, word: word ?? "", reviewer: element("reviewer").value });
const valueOf = (layer, line, word) => fields[layer].values[line.no][word ? line.tokens[word - 1][0] : 0] ?? "";
const letters = (line, [from, to]) => [...line.text].slice(from, to).join("");

function correctionForm(details, ...children) {
  const hidden = Object.entries(details).map(([name, value]) => make("input", { type: "hidden", name, value }));
  const form = make("form", { className: "row", method: "post", action: "/poem/correct" }, ...hidden, ...children, make("button", { ariaLabel: `Save ${details.layer}` }, "Save"));
  form.dataset.stay = "";
  return form;
}

function valueForm(layer, line, word) {
  const { choices, hint, meaning } = fields[layer], value = valueOf(layer, line, word).replace(/^-$/, "");
  const options = [...new Set([value, ...choices])].map((choice) => new Option(choice));
  const input = choices.length ? make("select", {}, ...options) : make("input", { title: `Write ${hint}`, placeholder: hint, spellcheck: false, autocapitalize: "off" });
  return correctionForm(about(layer, line.no, word), make("label", { className: "wide" }, make("span", {}, make("b", {}, layer), `: ${meaning}`), Object.assign(input, { name: "value", value, required: true })));
}

// Partners that are far away, or on another page, are listed too, so that saving never drops them unseen.
function rhymeForm(line) {
  const partners = valueOf("rhyme", line).split(" ").map(Number).filter(Boolean);
  const near = [...lines.keys()].filter((no) => no !== line.no && Math.abs(no - line.no) <= LINES_AROUND);
  const ticks = [...new Set([...near, ...partners])].sort((a, b) => a - b).map((no) => {
    const box = make("input", { type: "checkbox", name: "value", value: no, checked: partners.includes(no) });
    return make("label", {}, box, ` ${no} ${lines.get(no)?.text.split(" ").slice(-2).join(" ") ?? ""}`);
  });
  return correctionForm(about("rhyme", line.no), make("fieldset", { style: "width: 100%" }, make("legend", {}, "It rhymes with"), make("div", { className: "ticks" }, ...ticks)));
}

function edit(heading, forms) {
  editor.replaceChildren(make("h2", { id: "editing", dir: "auto" }, heading), ...forms, make("button", { type: "button", className: "close", onclick: () => editor.close() }, "Cancel"));
  editor.showModal();
  editor.querySelector("input:not([type])")?.select();
}

addEventListener("pick", ({ detail: { kind, line: no, number } }) => {
  const line = lines.get(no), ofWords = kind === "word";
  if (kind === "syllable") {
    const layer = line.quantity ? "quantity" : "stress", digits = [...line[layer]];
    digits[number - 1] = 1 - digits[number - 1];
    send("/poem/correct", { ...about(layer, no), value: digits.join("") }, true).catch(showError);
  } else if (kind === "rhyme") {
    edit(`${no} ${line.text}`, [rhymeForm(line)]);
  } else {
    const layers = Object.keys(fields).filter((layer) => fields[layer].ofWords === ofWords).sort((a, b) => (RANKS[a] ?? 0) - (RANKS[b] ?? 0));
    edit(ofWords ? letters(line, line.tokens[number - 1]) : `${no} ${line.text}`, layers.map((layer) => valueForm(layer, line, number)));
  }
});
for (const word of fields.lemma ? document.querySelectorAll("[data-pick=word]") : []) {
  const line = lines.get(Number(word.closest(".line").dataset.line));
  word.title = ["lemma", "pos"].filter((layer) => fields[layer]).map((layer) => valueOf(layer, line, word.dataset.number)).join(", ");
}
for (const no of corrected) element(`line-${no}`)?.classList.add("corrected");
