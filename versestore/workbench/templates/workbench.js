// Sends forms, follows the jobs, and keeps the reader's place when a page loads again.
const main = element("main"), PLACE = "versestore/place";
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const post = (path, fields) => fetch(path, { method: "POST", body: new URLSearchParams(fields) });
let awaited = main.dataset.awaited, next = null, watching = false, formInUse = false, leaving = false;

function showError(error) {
  const text = error instanceof TypeError ? "The workbench does not answer. Start it again with `versestore open`." : error?.message;
  Object.assign(element("error"), { textContent: text ?? "", hidden: !text });
  main.ariaBusy = null;
}

// A page that an action has changed opens at the same place, with the same thing in focus.
function reopen(address) {
  const { id, dataset: { pick, number } } = document.activeElement, line = document.activeElement.closest(".line")?.dataset.line;
  const focus = pick ? `.line[data-line="${line}"] [data-pick="${pick}"][data-number="${number}"]` : id && `#${CSS.escape(id)}`;
  if (address) sessionStorage.setItem(PLACE, JSON.stringify({ focus, top: scrollY }));
  // A reload would keep the waiting page's scrolling, and not go to the anchor.
  const again = new URL(location);
  again.searchParams.set("again", "");
  location.replace(address ?? again);
}

function resume() {
  const { focus, top } = JSON.parse(sessionStorage.getItem(PLACE)) ?? {};
  sessionStorage.removeItem(PLACE);
  if (top !== undefined) scrollTo(0, top);
  if (focus) document.querySelector(focus)?.focus({ preventScroll: true });
  if (focus) document.querySelector(focus)?.scrollIntoView({ block: "nearest" });
}

// Rows are updated in place, so that a Cancel button keeps the focus.
function showJobs(rows) {
  const shown = new Map([...element("jobs").children].map((row) => [row.dataset.running, row]));
  for (const row of rows) {
    const old = row.dataset.running && shown.get(row.dataset.running);
    if (old) for (const part of ["progress", ".stage"]) old.querySelector(part).replaceWith(row.querySelector(part));
    else element("jobs").append(row);
    shown.delete(row.dataset.running);
  }
  for (const [id, row] of shown) if (id) row.remove();
}

async function watch() {
  const running = () => [...element("jobs").querySelectorAll("[data-running]")].map((row) => row.dataset.running);
  if (watching) return;
  for (watching = true; awaited || running().length; ) {
    const wanted = awaited, asked = new URLSearchParams([["awaited", wanted], ...running().filter((id) => id !== wanted).map((id) => ["seen", id])]);
    const answer = await fetch(`/progress?${asked}`);
    if (!answer.ok) throw new Error(await answer.text());
    showJobs([...parsed(await answer.text()).body.children]);
    if (!wanted || running().includes(wanted)) continue;
    if (!leaving && (next || !formInUse)) return reopen(next);
    [awaited, element("finished").hidden] = ["", false]; // a reload would lose what is being typed, or a link just followed
  }
  watching = false;
}

// A form with data-stay changes the page that it is on, which stays in view meanwhile.
async function send(path, fields, stay) {
  if (main.ariaBusy) return;
  showError(null);
  main.ariaBusy = "true";
  const answer = await post(path, fields), text = answer.redirected || (await answer.text());
  if (!answer.redirected) throw new Error(parsed(text).querySelector("main .problem")?.textContent ?? text);
  if (!stay) return location.assign(answer.url);
  [awaited, next] = [new URL(answer.url).searchParams.get("job"), answer.url];
  await watch();
}

for (const kind of ["input", "click"]) addEventListener(kind, ({ target }) => (formInUse ||= Boolean(target.closest?.("form"))));
addEventListener("drop", () => (formInUse = true));
addEventListener("beforeunload", () => (leaving = true));
element("finished").querySelector("button").onclick = () => reopen(next);
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || (event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method")) !== "post") return;
  event.preventDefault();
  form.closest("dialog")?.close();
  send(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), new FormData(form, event.submitter), "stay" in form.dataset).catch(showError);
});
element("jobs").onclick = ({ target }) => target.matches("button") && post("/stop", { id: target.parentElement.dataset.running }).catch(showError);
element("outcome")?.querySelector(".close").addEventListener("click", () => element("outcome").remove());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A cookie outlasts the port, which is new at each start.
for (const input of document.querySelectorAll("input[name=reviewer]:not([type=hidden])")) {
  input.value ||= decodeURIComponent(/(?:^|; )versestore-name=([^;]*)/.exec(document.cookie)?.[1] ?? "");
  input.oninput = () => (document.cookie = `versestore-name=${encodeURIComponent(input.value)}; path=/; max-age=31536000; samesite=strict`);
}
const here = new URL(location);
for (const name of ["token", "again"]) here.searchParams.delete(name);
history.replaceState(history.state, "", here);
if (!awaited) addEventListener("load", resume);
watch().catch(showError);
