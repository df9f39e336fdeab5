// A table with data-tools can be sorted, searched and saved. Its value is the language that names sort by.
// <th data-filter> adds a menu of that column's values, and <td data-sort> gives a cell another value to sort by.
// A CSV has a cell's data-value in place of its text, its <small> in a column named by <th data-note>, the hidden columns, and none
// that is .drawn. There <th data-name> stands for the heading.

const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function columnHeads(table) {
  const heads = [];
  [...(table.tHead?.rows ?? [])].forEach((row, level) => {
    let at = 0;
    for (const cell of row.cells) {
      while (heads[at]?.until > level) at++;
      for (let span = 0; span < cell.colSpan; span++, at++) {
        const label = [heads[at]?.label, cell.textContent.trim()].filter(Boolean).join(": ");
        heads[at] = { cell, label, until: level + cell.rowSpan };
      }
    }
  });
  return heads;
}

function addTools(table) {
  const FIRST_ROWS = 25, FEW_ROWS = 12;
  const heads = columnHeads(table), body = table.tBodies[0], rows = [...body.rows];
  const lang = /^[a-z]{2,3}$/.test(table.dataset.tools) ? table.dataset.tools : "en";
  const collator = new Intl.Collator(lang, { numeric: true });
  const text = (row, at) => row.cells[at]?.textContent.trim() ?? "";
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search this table" });
  const count = make("span", { role: "status" }), more = make("button", { type: "button" }), filtered = make("p", { className: "filtered" });
  let limit = rows.length > 2 * FIRST_ROWS ? FIRST_ROWS : Infinity;

  const menus = heads.flatMap(({ cell, label }, at) => {
    const values = [...new Set(cell.hasAttribute("data-filter") ? rows.map((row) => text(row, at)) : [])].filter(Boolean);
    if (values.length < 2) return [];
    const options = values.sort(collator.compare).map((value) => new Option(value));
    return [{ at, menu: make("select", { ariaLabel: label, onchange: show }, new Option(`${label}: all`, ""), ...options) }];
  });

  function show() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    let found = 0;
    for (const row of body.rows) {
      const all = words.length ? plain([...row.cells].map((cell) => cell.textContent).join(" ")) : "";
      row.hidden = !words.every((word) => all.includes(word)) || menus.some(({ at, menu }) => menu.value && text(row, at) !== menu.value);
      row.classList.toggle("beyond", !row.hidden && ++found > limit);
    }
    count.textContent = found < rows.length ? `${found} of ${rows.length}` : "";
    const filters = [...(words.length ? [`“${search.value.trim()}”`] : []), ...menus.filter(({ menu }) => menu.value).map(({ at, menu }) => `${heads[at].label}: ${menu.value}`)];
    filtered.textContent = found < rows.length ? `Only ${found} of ${rows.length} rows are shown: those with ${filters.join(" and ")}.` : "";
    more.textContent = `Show all ${found.toLocaleString("en")}`;
    more.hidden = found <= limit;
  }

  function sort(at) {
    const { cell } = heads[at], numeric = cell.classList.contains("n");
    const descending = cell.ariaSort ? cell.ariaSort === "ascending" : numeric;
    const keys = new Map(rows.map((row) => {
      const value = row.cells[at]?.dataset.sort ?? row.cells[at]?.dataset.value ?? text(row, at);
      return [row, numeric ? parseFloat(value.replace("−", "-").replace(/[<>,]/g, "")) : value];
    }));
    const missing = (row) => keys.get(row) === "" || Number.isNaN(keys.get(row));
    const compare = (a, b) => (numeric ? keys.get(a) - keys.get(b) : collator.compare(keys.get(a), keys.get(b))) || 0;
    for (const row of rows.toSorted((a, b) => missing(a) - missing(b) || compare(a, b) * (descending ? -1 : 1))) body.append(row);
    for (const head of heads) head.cell.ariaSort = null;
    cell.ariaSort = descending ? "descending" : "ascending";
    show();
  }

  function save() {
    // A spreadsheet would run a cell that opens like a formula.
    const quoted = (value) => `"${value.replace(/^(?![-+]?[\d.,]+%?$)(?=[-+=@])/, "'").replaceAll('"', '""')}"`;
    const shown = [...body.rows].filter((row) => !row.hidden), words = (nodes) => nodes.map((node) => node.textContent).join("").replace(/\s+/g, " ").trim();
    const columns = heads.flatMap(({ cell, label }, at) => {
      const parts = (row, small) => [...(row.cells[at]?.childNodes ?? [])].filter((node) => (node.nodeName === "SMALL") === small);
      const bare = (value) => (cell.classList.contains("n") ? value.replace(/(?<=\d),(?=\d{3})/g, "").replace("−", "-") : value);
      const values = shown.map((row) => row.cells[at]?.dataset.value ?? bare(words(parts(row, false)))), notes = shown.map((row) => words(parts(row, true)));
      return cell.classList.contains("drawn") ? [] : [[cell.dataset.name ?? label, ...values], ...(notes.some(Boolean) ? [[cell.dataset.note ?? `${label}: note`, ...notes]] : [])];
    });
    const lines = columns[0].map((_, row) => columns.map((column) => column[row]));
    saveFile(`${table.id || "table"}${shown.length < rows.length ? "-filtered" : ""}.csv`, "text/csv", `\ufeff${lines.map((line) => line.map(quoted).join(",")).join("\r\n")}\r\n`);
  }

  heads.forEach(({ cell, label }, at) => label && cell.append(make("button", { type: "button", title: "Sort", onclick: () => sort(at) }, ...cell.childNodes)));
  // Cards have no headings to click.
  const order = make("select", { className: "order", ariaLabel: "Sort by" }, new Option("Sort by", ""), ...heads.flatMap(({ cell, label }, at) => (label && !cell.hidden ? [new Option(label, at)] : [])));
  order.onchange = () => order.value && sort(Number(order.value));
  search.oninput = show;
  more.onclick = () => ((limit = Infinity), show());
  const finders = rows.length > FEW_ROWS ? [search, ...menus.map(({ menu }) => menu)] : [];
  table.before(filtered, make("div", { className: "tools" }, ...finders, order, make("button", { type: "button", onclick: save }, "Save as CSV"), count));
  table.after(more);
  show();
}

function fitTables(holder = document) {
  for (const table of holder.querySelectorAll("table:has(thead)")) {
    if (!table.checkVisibility()) continue;
    const tooWide = () => table.getBoundingClientRect().right > table.parentElement.getBoundingClientRect().right + 1;
    table.classList.remove("tight", "cards");
    if (tooWide()) table.classList.add("tight");
    if (!tooWide()) continue;
    const heads = columnHeads(table);
    for (const row of table.querySelectorAll("tbody tr")) {
      [...row.cells].forEach((cell, at) => {
        cell.dataset.label = heads[at]?.label ?? "";
        cell.classList.toggle("long", cell.textContent.length > 30 || /\S{15}/.test(cell.textContent));
      });
    }
    table.classList.replace("tight", "cards");
  }
}
