// Keeps each person's review in the browser. A copy of the page opens the review that was last open in that copy.
const PREFIX = `versestore/${audits.join("+")}/`;
const OPEN = `open/${location.pathname}`;
const unsaved = new Map(); // what the browser would not keep

function load(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

function save(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
    element("problem").textContent = "This browser keeps no progress. Download the sheet before you close the page.";
  }
}

const reviews = () => (load("reviews") ?? []).map((id) => load(`review/${id}`)).filter(Boolean);

function newReview(name = "") {
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  return { id: `r${id}`, name, time: Date.now(), log: [] };
}

// Change a review as it is kept, which another tab may have added to. Its time only ever rises.
function changed(review, change) {
  const latest = load(`review/${review.id}`) ?? review;
  change(latest);
  latest.time = Math.max(Date.now(), latest.time + 1);
  save(`review/${latest.id}`, latest);
  save("reviews", [...new Set([...(load("reviews") ?? []), latest.id])]);
  return latest;
}

// A tab stays with its own review when it is reloaded, whatever another tab of the same copy has opened.
const lastOpen = () => history.state?.[PREFIX] ?? load(OPEN);

function noteOpen(review) {
  save(OPEN, review.id);
  history.replaceState({ [PREFIX]: review.id }, "");
}
