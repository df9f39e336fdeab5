// A saved plot has a size of its own, and its figure's data-title, its caption and the page's title, so that it says what it is.
function savePlot(button) {
  const figure = button.closest("figure"), chart = figure.querySelector("svg"), { title = figure.id } = figure.dataset;
  const part = (tag, attributes, ...children) => {
    const made = document.createElementNS(chart.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const WIDTH = 760, MARGIN = 12, fluid = chart.getAttribute("width") === "100%";
  const [width, height] = [fluid ? WIDTH - 2 * MARGIN : chart.width.baseVal.value, chart.height.baseVal.value];
  const whole = Math.round(Math.max(width + 2 * MARGIN, 480)), ruler = make("canvas").getContext("2d");
  let y = MARGIN;
  // SVG does not wrap text. The room to spare is for a viewer with other fonts.
  const paragraph = (text, size, weight, fill) => {
    ruler.font = `${weight} ${size}px sans-serif`;
    const rows = [];
    for (const word of text.split(/\s+/).filter(Boolean)) {
      rows.push(rows.length && ruler.measureText(`${rows.at(-1)} ${word}`).width < 0.9 * whole ? `${rows.pop()} ${word}` : word);
    }
    return rows.map((row) => part("text", { x: MARGIN, y: (y += size * 1.35), "font-size": size, "font-weight": weight, fill }, row));
  };
  const heading = paragraph(title, 15, 700, "#1d1d1b");
  const drawn = part("svg", { x: MARGIN, y: y + MARGIN, width, height, overflow: "visible" }, chart.cloneNode(true));
  for (const link of drawn.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  y += height + MARGIN;
  const notes = [figure.querySelector("figcaption span").textContent, `From “${document.title}”.`].flatMap((text) => paragraph(text, 12, 400, "#5f5f5a"));
  y = Math.round(y + MARGIN);
  const size = { width: whole, height: y };
  const saved = part(
    "svg", { ...size, viewBox: `0 0 ${whole} ${y}`, "font-family": "sans-serif" },
    part("title", {}, title), part("rect", { ...size, fill: "#fff" }), ...heading, drawn, ...notes,
  );
  saveFile(button.dataset.file, "image/svg+xml", new XMLSerializer().serializeToString(saved));
}
