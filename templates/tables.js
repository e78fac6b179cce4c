// Conveniences for long tables. The page is whole without them.
(() => {
  const LONG = 16; // rows
  for (const box of document.querySelectorAll(".table")) {
    const head = box.querySelector("thead");
    if (!head) continue;
    // A band sticks just under the column heads, whose height only the browser knows.
    new ResizeObserver(() => box.style.setProperty("--head", `${head.offsetHeight}px`)).observe(head);
    if (box.closest("#explorer") || box.querySelectorAll("tbody tr").length <= LONG) continue;

    const field = Object.assign(document.createElement("input"), { type: "search", autocomplete: "off" });
    const label = Object.assign(document.createElement("label"), { className: "filter" });
    const count = document.createElement("output");
    label.append("Find a row ", field, count);
    box.prepend(label);
    field.addEventListener("input", () => {
      const wanted = field.value.trim().toLowerCase();
      const matches = (row) => row?.cells[0].textContent.toLowerCase().includes(wanted);
      let shown = 0;
      for (const part of box.querySelectorAll("tbody")) {
        const band = part.querySelector(".band");
        const rows = [...part.rows].filter((row) => row !== band);
        const kept = rows.some(matches) ? matches : () => matches(band);
        for (const row of rows) row.hidden = !kept(row);
        const left = rows.filter((row) => !row.hidden).length;
        if (band) band.hidden = !left;
        shown += left;
      }
      count.value = wanted ? ` ${shown} shown` : "";
    });
  }
})();
