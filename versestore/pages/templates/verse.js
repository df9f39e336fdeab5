// A line of verse with a sign over each syllable. All places come from the store, and count characters, not UTF-16 units.
// `places` has each syllable's nucleus, `digits` its 0 or 1, `signs` what to draw for those, and `span` a stretch to set in a `tag`.
function scannedLine(text, { places, digits, signs, span, tag = "mark" }) {
  const letters = [...text], marks = new Map(), fits = digits && digits.length === places?.length;
  if (fits) places.forEach((place, n) => marks.set(place, [...(marks.get(place) ?? []), signs[digits[n]]]));
  const stretch = (from, to) => {
    const parts = [];
    for (let at = from; at < to; ) {
      let end = at + 1;
      while (end < to && !marks.has(end) && (!marks.has(at) || /\p{M}/u.test(letters[end]))) end++;
      const part = letters.slice(at, end).join("");
      parts.push(marks.has(at) ? make("span", {}, part) : part);
      if (marks.has(at)) parts.at(-1).dataset.mark = marks.get(at).join("");
      at = end;
    }
    return parts;
  };
  const parts = span ? [...stretch(0, span[0]), make(tag, {}, ...stretch(...span)), ...stretch(span[1], letters.length)] : stretch(0, letters.length);
  const line = make("p", { className: "verse", dir: "auto" }, ...parts);
  if (digits && !fits) line.append("  ", make("code", {}, [...digits].map((digit) => signs[digit]).join("")));
  return line;
}
