// Looks up the record's counts for the slider's step. It applies no threshold itself.
(() => {
  const section = document.getElementById("explorer");
  const data = JSON.parse(document.getElementById("explorer-data").textContent);
  const slider = document.getElementById("explorer-slider");
  const svg = section.querySelector("svg");
  const symbols = { ">": ">", ">=": "≥", "<": "<", "<=": "≤" };
  let mode = "cutoff";

  const scaled = data.spacing === "logarithmic" ? Math.log : (score) => score;
  const [first, last] = [data.edges[0], data.edges.at(-1)];
  const across = (score) =>
    (1000 * (scaled(Math.min(Math.max(score, first), last)) - scaled(first))) /
    (scaled(last) - scaled(first));

  function draw(parent, tag, attributes) {
    const shape = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return parent.appendChild(shape);
  }

  const tallest = Math.max(...data.groups.flatMap((group) => group.bars));
  for (const { bars, colour } of data.groups) {
    const steps = bars.map((n, i) => `V${100 - (95 * n) / tallest}H${across(data.edges[i + 1])}`);
    const d = `M0 100${steps.join("")}V100`;
    draw(svg, "path", { d, stroke: colour, fill: colour, "fill-opacity": 0.12 });
  }
  const lines = draw(svg, "g", { "stroke-width": 2.5 });

  function addLine(operator, threshold, colour) {
    // On a scale of steps, the line goes between two bars.
    const half = data.spacing === "steps" ? data.width / 2 : 0;
    const x = across(threshold + (operator === ">" || operator === "<=" ? half : -half));
    draw(lines, "line", { x1: x, x2: x, y1: 0, y2: 100, stroke: colour });
  }

  const sum = (cells, which) => which.reduce((total, cell) => total + cells[cell], 0);
  const rates = (cells) => data.metrics.map((m) => sum(cells, m.numerator) / sum(cells, m.denominator));
  const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" };
  const shown = (value, unit) =>
    Number.isNaN(value) ? "n/a" : (100 * value).toLocaleString("en", tenths) + unit;

  function addRow(name, colour, rule, texts) {
    const row = section.querySelector("tbody").insertRow();
    const heading = row.appendChild(document.createElement("th"));
    heading.scope = "row";
    if (colour) {
      const swatch = heading.appendChild(document.createElement("span"));
      swatch.className = "swatch";
      swatch.style.background = colour;
    } else {
      row.className = "total";
    }
    heading.appendChild(document.createElement("bdi")).textContent = name;
    for (const text of [rule, ...texts]) row.insertCell().textContent = text;
  }

  function update() {
    const step = data[mode].steps[slider.value];
    const rule = (i) => `${symbols[step.operators[i]]} ${Number(step.thresholds[i].toPrecision(6))}`;
    const label = mode === "cutoff" ? `Cut-off: score ${rule(0)}` : `Shrinkage: ${step.setting}`;
    document.getElementById("explorer-setting").textContent = label;
    slider.setAttribute("aria-valuetext", label);

    lines.replaceChildren();
    section.querySelector("tbody").replaceChildren();
    addLine(step.operators[0], step.thresholds[0], "#1c2530");
    const byGroup = data.groups.map(({ name, colour }, i) => {
      const own = mode === "cutoff" ? 0 : i + 1;
      const values = rates(step.cells[i + 1]);
      if (own) addLine(step.operators[own], step.thresholds[own], colour);
      addRow(name, colour, rule(own), values.map((value) => shown(value, "%")));
      return values;
    });
    addRow("Everyone", null, "", rates(step.cells[0]).map((value) => shown(value, "%")));
    const spreads = data.metrics.map((_, m) => {
      const values = byGroup.map((row) => row[m]).filter((value) => !Number.isNaN(value));
      return values.length > 1 ? Math.max(...values) - Math.min(...values) : NaN;
    });
    addRow("Spread, points", null, "", spreads.map((value) => shown(value, "")));
  }

  function choose(chosen) {
    mode = chosen;
    const { steps, start } = data[mode];
    const distances = steps.map((step) => Math.abs(step.setting - start));
    slider.max = steps.length - 1;
    slider.value = start === null ? steps.length >> 1 : distances.indexOf(Math.min(...distances));
    update();
  }

  slider.addEventListener("input", update);
  for (const radio of section.querySelectorAll("[name=mode]")) {
    radio.addEventListener("change", () => choose(radio.value));
  }
  choose(mode);
  section.hidden = document.getElementById("explorer-entry").hidden = false;
})();
