// Uploads what is dropped or chosen, one file at a time, and then has the server take them all in.
const adding = element("adding"), UPLOADS_AT_ONCE = 4;
let waiting = [], stopping = null; // pairs of a name and a file

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const reader = entry.createReader(), inner = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) inner.push(...some);
  return (await Promise.all(inner.map(filesIn))).flat();
}

function offer(files) {
  waiting = files;
  element("add").hidden = !files.length;
  if (files.length) adding.requestSubmit();
}

async function upload(files) {
  const large = files.find(([, file]) => file.size > element("drop").dataset.limit);
  if (large) throw new Error(`${large[0]} is beyond the limit of ${element("drop").dataset.limit / 2 ** 30} GiB for a file. Nothing was added.`);
  const drop = crypto.randomUUID(), fields = [...new FormData(adding), ["drop", drop]], queue = files.values();
  const bar = make("progress", { max: files.length, value: 0, ariaLabel: "Copying" });
  const cancel = make("button", { type: "button", onclick: () => stopping.abort(new Error("Stopped. Nothing was added.")) }, "Cancel");
  element("sending").replaceChildren(make("strong", {}, "Copying the files"), bar, make("span", { className: "stage" }), cancel);
  element("sending").hidden = false;
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, async () => {
    for (const [name, body] of queue) {
      const answer = await fetch(`/upload?${new URLSearchParams({ drop, name })}`, { method: "PUT", body, signal: stopping.signal });
      if (!answer.ok) throw new Error(`${await answer.text()} Nothing was added.`);
      bar.value++;
    }
  }));
  onbeforeunload = null;
  await send("/add", fields);
}

adding.onsubmit = (event) => {
  event.preventDefault();
  if (stopping || !waiting.length) return;
  showError(null);
  stopping = new AbortController();
  onbeforeunload = (leaving) => leaving.preventDefault();
  upload(waiting.splice(0)).catch(showError).finally(() => {
    stopping.abort();
    element("sending").hidden = element("add").hidden = true;
    stopping = onbeforeunload = null;
  });
};
adding.onchange = ({ target }) => {
  const named = ["author", "reference"].includes(adding.elements.whose.value);
  [element("naming").hidden, adding.elements.name.required] = [!named, named];
  if (target?.type !== "file") return;
  offer([...target.files].map((file) => [file.webkitRelativePath || file.name, file]).filter(([name]) => !/(^|\/)\./.test(name)));
  target.value = "";
};
for (const button of adding.querySelectorAll("[data-opens]")) button.onclick = () => element(button.dataset.opens).click();
addEventListener("pageshow", () => adding.onchange({}));
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => {
  const found = [...dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  Promise.all(found.map(([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]]))).then((files) => offer(files.flat())).catch(showError);
});
