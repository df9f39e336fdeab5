// Sends each change of the review to the store, and says "Saved" only when it is there. Until then the browser keeps it.
const stored = JSON.parse(element("stored").textContent), UNSENT = `unsent/${stored.id}`, MILLISECONDS_TO_RETRY = 3000;
const say = (textContent, className = "") => Object.assign(element("saving"), { textContent, className });
let sending = false;

async function store() {
  if (sending) return;
  sending = true;
  onbeforeunload = (event) => event.preventDefault();
  for (let sent; sent !== review.time; ) {
    if (element("saving").className !== "wrong") say("Saving…");
    // A blank row withdraws a verdict, so only rows that were touched here are sent: another browser may have the rest.
    const touched = new Set(review.log.map(({ key }) => key)), time = review.time;
    const rows = sheet(review).split("\r\n").filter((_, at) => !at || touched.has(items[at - 1]?.key));
    try {
      const answer = await fetch(`/review/save${location.search}`, { method: "POST", body: new URLSearchParams({ sheet: rows.join("\r\n") }) });
      const text = await answer.text();
      if (!answer.ok) throw new Error(text);
      sent = time;
      say(sent === review.time ? `Saved in the store. ${text}` : "", "ok");
    } catch (error) {
      say(`Not saved. ${error instanceof TypeError ? "The workbench does not answer." : error.message}`, "wrong");
      await new Promise((done) => setTimeout(done, MILLISECONDS_TO_RETRY));
    }
  }
  save(UNSENT, false);
  [sending, onbeforeunload] = [false, null];
}

if (!load(UNSENT)) save(`review/${stored.id}`, { ...stored, time: 0 });
openReview(load(`review/${stored.id}`));
KEYS.g();
element("reviewer").readOnly = true;
element("reviewer").blur();
delete KEYS.d;
const keptInBrowser = changed;
changed = (...given) => {
  save(UNSENT, true);
  queueMicrotask(store);
  return keptInBrowser(...given);
};
load(UNSENT) ? store() : say("Each verdict goes straight into the store.");
