const element = (id) => document.getElementById(id);
const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function saveFile(name, type, content) {
  make("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name }).click();
}

// Bring the poems, tables and plots in a part of the page to life. A script that adds some calls it again.
function enliven(holder) {
  for (const view of holder.querySelectorAll(".poem:has(> script)")) {
    const poem = JSON.parse(view.firstElementChild.textContent), { picks, marked, anchor } = view.dataset;
    drawPoem(view, poem, { picks: picks?.split(" "), marked: marked?.split(" ").map(Number), anchor });
  }
  for (const cell of holder.querySelectorAll("th, td")) if (/[^\s-]{19}/.test(cell.textContent)) cell.classList.add("breaks");
  holder.querySelectorAll("table[data-tools]").forEach(addTools);
  for (const button of holder.querySelectorAll("figure button[data-file]")) button.onclick = () => savePlot(button);
  fitTables(holder);
}

// What the address names is unfolded. The browser looked for it before the poems were drawn.
function revealTarget() {
  const target = element(location.hash.slice(1));
  for (let part = target; (part = part?.closest("details")); part = part.parentElement) part.open = true;
  if (target?.matches(".line")) target.scrollIntoView({ block: "center" });
  for (const line of document.querySelectorAll(".line.target")) line.classList.remove("target");
  target?.closest(".line")?.classList.add("target");
}

enliven(document);
revealTarget();
addEventListener("hashchange", revealTarget);
addEventListener("resize", () => fitTables());
document.addEventListener("toggle", (event) => fitTables(event.target), true);
// Paper shows what is folded away, but a details.screen only if the reader has unfolded it.
let foldedBeforePrint = [];
addEventListener("beforeprint", () => (foldedBeforePrint = [...document.querySelectorAll("details:not([open], .screen)")]).forEach((part) => (part.open = true)));
addEventListener("afterprint", () => foldedBeforePrint.forEach((part) => (part.open = false)));
