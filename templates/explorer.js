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
  const curves = data.groups.map(({ bars, colour }) => {
    const steps = bars.map((n, i) => `V${100 - (95 * n) / tallest}H${across(data.edges[i + 1])}`);
    const d = `M0 100${steps.join("")}V100`;
    const tint = data.groups.length > 5 ? 0.03 : 0.12;
    return draw(svg, "path", { d, stroke: colour, fill: colour, "fill-opacity": tint });
  });
  const lines = draw(svg, "g", { "stroke-width": 2.5 });

  function addLine(operator, threshold, colour) {
    // On a scale of steps, the line goes between two bars.
    const half = data.spacing === "steps" ? data.width / 2 : 0;
    const x = across(threshold + (operator === ">" || operator === "<=" ? half : -half));
    draw(lines, "line", { x1: x, x2: x, y1: 0, y2: 100, stroke: colour });
  }

  const sum = (cells, which) => which.reduce((total, cell) => total + cells[cell], 0);
  const share = (cells, of) => sum(cells, of.numerator) / sum(cells, of.denominator);
  const rates = (cells) => data.metrics.map((metric) => share(cells, metric));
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
    return row;
  }

  function ratios(step) {
    if (!data.favourable) return data.groups.map(() => []);
    const shares = data.groups.map((_, i) => share(step.cells[i + 1], data.favourable));
    const base = Math.max(...shares.filter((_, i) => data.groups[i].reference));
    const defined = base > 0 && sum(step.cells[0], data.metrics[0].numerator) > 0;
    return shares.map((own) => {
      const [value, below] = [own / base, own / base < 0.8 - 1e-12];
      // Rounding must not lift a ratio to four-fifths.
      const digits = [2, 3, 4, 5, 6].find((n) => !below || value.toFixed(n) < 0.8) ?? 8;
      return [defined ? value.toFixed(digits) + (below ? " ‡" : "") : "n/a"];
    });
  }

  function pickOut(chosen) {
    curves.forEach((curve, i) => {
      curve.style.opacity = chosen === null || chosen === i ? 1 : 0.12;
      curve.style.strokeWidth = chosen === i ? 3 : 1;
    });
  }

  function update() {
    const step = data[mode].steps[slider.value];
    // One cut-off is printed in full, so that it can be typed again.
    const exact = (i) => (mode === "cutoff" ? step.thresholds[i] : +step.thresholds[i].toPrecision(6));
    const rule = (i) => `${symbols[step.operators[i]]} ${exact(i)}`;
    const label =
      mode === "cutoff" ? `Cut-off: score ${rule(0)}` : `Weight on the single threshold: ${step.setting}`;
    const option =
      mode === "cutoff" ? `--cutoff "${step.operators[0]}${exact(0)}"` : `--shrinkage ${step.setting}`;
    document.getElementById("explorer-command").textContent = `${data[mode].command} ${option}`;
    document.getElementById("explorer-setting").textContent = label;
    slider.setAttribute("aria-valuetext", label);

    lines.replaceChildren();
    section.querySelector("tbody").replaceChildren();
    addLine(step.operators[0], step.thresholds[0], "#1c2530");
    const [impact, blank] = [ratios(step), data.favourable ? [""] : []];
    const percentages = (cells) => rates(cells).map((value) => shown(value, "%"));
    data.groups.forEach(({ name, colour, small }, i) => {
      const own = mode === "cutoff" ? 0 : i + 1;
      if (own) addLine(step.operators[own], step.thresholds[own], colour);
      const texts = [...percentages(step.cells[i + 1]), ...impact[i]];
      const row = addRow(name + (small ? " †" : ""), colour, rule(own), texts);
      row.addEventListener("pointerenter", () => pickOut(i));
      row.addEventListener("pointerleave", () => pickOut(null));
    });
    addRow("Everyone", null, "", [...percentages(step.cells[0]), ...blank]);
    const spreads = data.metrics.map((metric) => {
      const each = data.groups.map(({ small }, i) => ({ small, value: share(step.cells[i + 1], metric) }));
      const defined = each.filter(({ value }) => !Number.isNaN(value));
      const large = defined.filter(({ small }) => !small);
      const values = (large.length > 1 ? large : defined).map(({ value }) => value);
      return values.length > 1 ? Math.max(...values) - Math.min(...values) : NaN;
    });
    addRow("Spread, points", null, "", [...spreads.map((value) => shown(value, "")), ...blank]);
  }

  function choose(chosen) {
    mode = chosen;
    const { steps, start } = data[mode];
    slider.max = steps.length - 1;
    slider.value = start;
    update();
  }

  slider.addEventListener("input", update);
  for (const radio of section.querySelectorAll("[name=mode]")) {
    radio.addEventListener("change", () => choose(radio.value));
  }
  choose(mode);
  // After Back, a browser may restore the controls without telling the page.
  addEventListener("pageshow", () =>
    setTimeout(() => {
      const chosen = section.querySelector("[name=mode]:checked")?.value ?? mode;
      if (chosen === mode) update();
      else choose(chosen);
    }),
  );
  section.hidden = document.getElementById("explorer-entry").hidden = false;
})();
