const VOWELS = /[aeiouyæœøαεηιουωаеиоуыэюяіє]/, RHYME_COLOURS = ["#0072b2", "#008a62", "#b8508a", "#a87400", "#5b2d9e", "#7a3e12"];
const metreNames = JSON.parse(document.getElementById("metre-names").textContent);
const bare = (letter) => (letter === "й" ? letter : letter.normalize("NFD")[0].toLowerCase());
const isVowel = (letter) => letter !== undefined && VOWELS.test(bare(letter));

// The letters that carry a word's syllables, as [start, end]. The store knows how many there are, but not their place.
// `before` and `after` say whether a vowel stands there, with which one of the word's may have merged.
function nuclei(letters, count, syllabic, before, after) {
  const spelt = letters.map(bare).join(""), groups = [];
  letters.forEach((letter, at) => {
    const consonantal = (spelt[at] === "u" && spelt[at - 1] === "q") || (spelt[at] === "y" && !at && isVowel(letters[1]));
    if (!isVowel(letter) || consonantal) return;
    const hiatus = syllabic && /^(a[eo]|o[ae]|eo|ea(?!u))/.test(spelt.slice(at - 1));
    groups.at(-1)?.[1] === at && !hiatus ? groups.at(-1)[1]++ : groups.push([at, at + 1]);
  });
  const drop = (test) => {
    for (let at; groups.length > count && (at = groups.findLastIndex(test)) >= 0; ) groups.splice(at, 1);
  };
  if (syllabic && after) drop(([, end]) => end === letters.length);
  drop(([start, end], at) => at && /^(e|es|ed|ent|ue|ues)$/.test(letters.slice(start).join("").toLowerCase()) && end - start < 3);
  drop(([start]) => before && start <= +(spelt[0] === "h"));
  drop(([start, end], at) => at && letters[start] === "e" && end - start === 1);
  drop(([, end], at) => at && end === letters.length);
  drop((_, at) => at && at < groups.length - 1);
  while (groups.length < count) {
    const wide = groups.findIndex(([start, end]) => end - start > 1 && !/^(ou|ee|oo|ai|au|ei)$/.test(spelt.slice(start, end)));
    const liquid = [...spelt].findIndex((letter, at) => at && /[rl]/.test(letter) && !isVowel(letters[at - 1]) && !isVowel(letters[at + 1]) && !groups.some(([start]) => start === at));
    if (wide >= 0) groups.splice(wide, 1, [groups[wide][0], groups[wide][0] + 1], [groups[wide][0] + 1, groups[wide][1]]);
    else if (liquid >= 0) groups.push([liquid, liquid + 1]), groups.sort((a, b) => a[0] - b[0]);
    else break;
  }
  return groups.length === count ? groups : null;
}

function markedLine([text, , , , stress, metre, rhyme, lengths, owners], underline) {
  const line = make("p", { className: "verse" }), letters = [...text];
  // Syllabic verse counts one weak syllable after the last stress, however many are spoken.
  const fits = stress && owners && (stress.length === owners.length || (metre?.[0] === "S" && Math.abs(stress.length - owners.length) === 1));
  const signs = (bits) => bits.replaceAll("1", "/").replaceAll("0", "·");
  const marked = (part, bits) => {
    const span = make("span", {}, part.join(""));
    span.dataset.mark = signs(bits);
    return span;
  };
  let end = 0, lastWord;
  (lengths ?? []).forEach((length, token) => {
    const start = end + (letters[end] === " "), word = letters.slice(start, start + length), holder = make("span");
    const bits = fits ? owners.map((owner, at) => (owner === token + 1 ? (stress[at] ?? "0") : "")).join("") : "";
    const sounded = (letter) => /\p{L}/u.test(letter) && bare(letter) !== "h";
    const vowelsAround = [letters.slice(0, start).findLast(sounded), letters.slice(start + length).find(sounded)].map(isVowel);
    const places = bits ? nuclei(word, bits.length, metre?.[0] === "S", ...vowelsAround) : [];
    let done = 0;
    if (!places) holder.append(marked(word, bits));
    else {
      places.forEach(([from, to], at) => (holder.append(word.slice(done, from).join(""), marked(word.slice(from, to), bits[at])), (done = to)));
      holder.append(word.slice(done).join(""));
    }
    line.append(letters.slice(end, start).join(""), holder);
    if (/\p{L}/u.test(word.join(""))) lastWord = holder;
    end = start + length;
  });
  line.append(letters.slice(end).join(""));
  if (stress && !fits) line.append(" ", make("code", {}, signs(stress)));
  if (underline && rhyme !== null) lastWord?.append(make("u", {}, ...lastWord.childNodes));
  return line;
}

function markedPoem(source, mostLines = Infinity) {
  const poem = make("div", { className: "poem", lang: source.dataset.lang }), groups = new Map();
  const lines = JSON.parse(source.textContent).slice(0, mostLines);
  lines.forEach((line, at) => {
    const [, stanza, label, speaker, , metre, rhyme] = line, [, stanzaBefore, , speakerBefore, , metreBefore] = lines[at - 1] ?? [];
    const heads = speaker && (speaker !== speakerBefore || stanza !== stanzaBefore);
    if (heads) poem.append(make("div", { className: "opens speaker" }, make("small", {}, speaker)));
    if (rhyme !== null && !groups.has(rhyme)) groups.set(rhyme, groups.size);
    const group = groups.get(rhyme), letter = rhyme === null ? "" : String.fromCharCode(65 + (group % 26)) + (group < 26 ? "" : Math.floor(group / 26) + 1);
    const row = make("div", { className: stanza !== stanzaBefore && !heads ? "opens" : "" }, make("small", {}, label ?? at + 1), markedLine(line, true), make("b", {}, letter));
    row.append(make("small", { className: "metre", lang: "en" }, (metre !== metreBefore && metreNames[metre]) || ""));
    row.style.setProperty("--rhyme", RHYME_COLOURS[group % RHYME_COLOURS.length] ?? "");
    row.dataset.number = at + 1;
    poem.append(row);
  });
  return [make("h3", {}, source.dataset.title), make("p", { className: "note" }, source.dataset.byline), poem];
}

function read(link) {
  const [, poem, line] = /^#poem-(\d+)(?:-(\d+))?$/.exec(link) ?? [], source = document.getElementById(`text-${poem}`);
  if (!source) return false;
  const reader = document.getElementById("reader");
  reader.lastChild.replaceChildren(...markedPoem(source));
  reader.showModal();
  reader.scrollTop = 0;
  const chosen = reader.querySelector(`[data-number="${line}"]`);
  chosen?.classList.add("chosen");
  chosen?.scrollIntoView({ block: "center" });
  return true;
}

for (const quoted of document.querySelectorAll("[data-line]")) quoted.replaceWith(markedLine(JSON.parse(quoted.dataset.line)));
const specimen = document.querySelector("script[data-title]");
if (specimen) document.getElementById("specimen").append(...markedPoem(specimen, 14));
document.addEventListener("click", (event) => {
  if (event.target.id === "reader" && (event.offsetX < 0 || event.offsetX > event.target.offsetWidth)) event.target.close();
  if (read(event.target.closest("a")?.hash)) event.preventDefault();
});
read(location.hash);
