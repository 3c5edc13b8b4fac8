// One player's choices and predictions, drawn at the width of the page.

const MARGIN = { left: 30, right: 12, top: 12, bottom: 42 };
const INK = "#1b2430";
const RULE = "#dfe3e8";

/** `lines` holds a colour and a probability a round, or null, for each model. Returns the rounds' places. */
function drawChart(svg, path, action, lines) {
  const { width, height } = svg.getBoundingClientRect();
  const starts = Object.keys(path.runs).map(Number).slice(1);
  const times = starts.length ? path.rounds.map((_, t) => t + 1) : path.rounds;
  const [start, end] = [times[0] - 0.5, times.at(-1) + 0.5];
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (time) => MARGIN.left + ((time - start) / (end - start)) * (right - MARGIN.left);
  const y = (p) => bottom - p * (bottom - MARGIN.top);

  function add(tag, attributes, text = "") {
    const shape = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
  }
  const across = (p) => `M${MARGIN.left},${y(p)}H${right}`;
  svg.replaceChildren();

  for (const p of [0, 0.5, 1]) {
    add("path", { d: across(p), stroke: RULE });
    add("text", { x: MARGIN.left - 7, y: y(p) + 4, "text-anchor": "end" }, p);
  }
  const step = tickStep(((end - start) * 60) / width);
  for (let time = Math.ceil(start / step) * step; time < end; time += step) {
    add("text", { x: x(time), y: bottom + 19, "text-anchor": "middle" }, time);
  }
  const axis = starts.length ? "Round, counted over all runs" : "Round";
  add("text", { x: (MARGIN.left + right) / 2, y: height - 5, "text-anchor": "middle" }, axis);
  add("path", { d: starts.map((t) => `M${x(times[t] - 0.5)},${y(0)}V${y(1)}`).join(""), stroke: "#b9c1cb" });

  for (const { color, values } of lines) {
    const breaks = (t) => t in path.runs || values[t - 1] === null;
    const d = values.map((p, t) => (p === null ? "" : `${breaks(t) ? "M" : "L"}${x(times[t])},${y(p)}h0`));
    add("path", { class: "prediction", d: d.join(""), stroke: color, "stroke-width": 1.7 });
  }
  if (path.nash) {
    const p = path.nash[action];
    add("path", { d: across(p), stroke: INK, "stroke-dasharray": "1 4" });
    add("text", { x: right, y: y(p) + (p > 0.9 ? 16 : -7), "text-anchor": "end" }, "Nash");
  }
  const dots = path.choices.map((choice, t) => (choice < 0 ? "" : `M${x(times[t])},${y(choice === action)}h0`));
  const size = Math.max(2, Math.min(6, (0.7 * width) / times.length));
  add("path", { class: "choices", d: dots.join(""), stroke: INK, "stroke-width": size });
  add("path", { class: "cursor", stroke: "#566170" });
  return times.map(x);
}

/** The first of 1, 2, 5, 10, 20... that is at least `least`. */
function tickStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((multiple) => multiple * power).find((step) => step >= least);
}

/** Mark the round that is nearest to a pointer, and return its index. */
function pointAt(svg, places, event) {
  const { left, height } = svg.getBoundingClientRect();
  const distance = (t) => Math.abs(left + places[t] - event.clientX);
  const nearest = places.reduce((best, _, t) => (distance(t) < distance(best) ? t : best), 0);
  svg.querySelector(".cursor").setAttribute("d", `M${places[nearest]},${MARGIN.top}V${height - MARGIN.bottom}`);
  return nearest;
}
