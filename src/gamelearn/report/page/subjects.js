// The subject picker.

const byId = (id) => document.getElementById(id);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function estimateRow(fit, model) {
  const estimates = fit.parameters.map(([name, value, remark]) =>
    element("span", { className: "estimate" }, `${name} `, element("b", {}, value), " ", element("small", {}, remark)),
  );
  const scores = fit.scores.map((score) => element("td", { className: "number" }, score));
  const names = [model.title, fit.status].map((name) => element("td", {}, name));
  return element("tr", {}, ...names, ...scores, element("td", {}, ...estimates));
}

function startPicker(data) {
  const [find, subject, action, chart] = ["find", "subject", "action", "chart"].map(byId);
  let wanted = data.action; // a label, which is kept from one subject to the next
  let path, lines, places;

  function list() {
    const text = find.value.trim().toLowerCase();
    const labels = data.labels.map((label) => label.toLowerCase());
    const matches = [...labels.keys()].filter((k) => labels[k].includes(text));
    subject.replaceChildren(...matches.map((k) => new Option(data.labels[k], k)));
    subject.selectedIndex = Math.max(0, matches.findIndex((k) => labels[k].split(" · ")[0] === text));
    pick();
  }

  async function pick() {
    const index = subject.value;
    byId("previous").disabled = subject.selectedIndex <= 0;
    byId("next").disabled = subject.selectedIndex >= subject.length - 1;
    byId("picked").hidden = !index;
    byId("no-match").hidden = Boolean(index);
    const player = index && (await unpack(data.players[index]));
    if (!player || index !== subject.value) return; // another was picked meanwhile

    path = player.path;
    byId("subject-title").textContent = `Subject ${data.labels[index]}`;
    byId("estimates").tBodies[0].replaceChildren(...player.fits.map((f) => estimateRow(f, data.models[f.model])));
    byId("time-path").hidden = !path;
    byId("no-path").hidden = Boolean(path);
    byId("no-path").querySelector("code").textContent = `subjects/${player.file}.pdf`;
    action.replaceChildren(...(path?.actions ?? []).map((label) => new Option(label)));
    if (!path) return;
    action.selectedIndex = Math.max(0, path.actions.indexOf(wanted));
    byId("legend").replaceChildren(...Object.keys(path.predictions).map((k) => toggle(data.models[k])));
    draw();
  }

  function toggle(model) {
    const box = element("input", { type: "checkbox", checked: model.shown });
    box.style.accentColor = model.color;
    box.addEventListener("change", () => {
      model.shown = box.checked;
      draw();
    });
    return element("label", {}, box, model.title);
  }

  function draw() {
    if (!path || !chart.getBoundingClientRect().width) return;
    const probabilities = (steps) => steps[action.selectedIndex].map((n) => (n < 0 ? null : n / data.steps));
    lines = Object.entries(path.predictions)
      .map(([k, steps]) => ({ ...data.models[k], values: probabilities(steps) }))
      .filter((line) => line.shown);
    places = drawChart(chart, path, action.selectedIndex, lines);
    byId("readout").textContent = "Point at a round to read it.";
  }

  function read(event) {
    const t = pointAt(chart, places, event);
    const runs = Object.entries(path.runs);
    const when = runs.length > 1 ? `Run ${runs.findLast(([start]) => start <= t)[1]}, round` : "Round";
    const choice = path.choices[t] < 0 ? "no choice" : `chose ${path.actions[path.choices[t]]}`;
    const predicted = lines.map((line) => `${line.title} ${line.values[t]?.toFixed(2) ?? "NA"}`);
    byId("readout").textContent = [`${when} ${path.rounds[t]}: ${choice}`, ...predicted].join(" · ");
  }

  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    byId(id).addEventListener("click", () => {
      subject.selectedIndex += step;
      pick();
    });
  }
  find.addEventListener("input", list);
  subject.addEventListener("change", pick);
  action.addEventListener("change", () => {
    wanted = path.actions[action.selectedIndex];
    draw();
  });
  for (const name of ["pointermove", "pointerdown"]) chart.addEventListener(name, (event) => places && read(event));
  new ResizeObserver(draw).observe(byId("time-path"));
  list();
}

if (byId("subject-data")) startPicker(JSON.parse(byId("subject-data").textContent));
