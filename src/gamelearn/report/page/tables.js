// A long table is in the page as data, and only one page of its rows is ever in the document.

/** Children that are strings become text, so users' labels are never read as markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function paginate(pager) {
  const body = pager.closest("figure").querySelector("tbody");
  const classes = [...body.rows[0].cells].map((cell) => cell.className);
  const filter = pager.querySelector("input");
  const [previous, next] = pager.querySelectorAll("button");
  let table;
  let page = 0;

  function show() {
    table ??= JSON.parse(pager.querySelector("script").textContent);
    const words = filter.value.toLowerCase().split(/\s+/);
    const named = (row) => row.filter((_, c) => classes[c] !== "number").join(" ").toLowerCase();
    const rows = table.rows.filter((row) => words.every((word) => named(row).includes(word)));
    const first = page * table.size;
    const shown = rows.slice(first, first + table.size);
    // A label is written once for each block of rows, as in the other tables.
    const repeats = (r, c) => r > 0 && c < table.stubs - 1 && shown[r].every((x, k) => k > c || x === shown[r - 1][k]);
    const cell = (r) => (text, c) => element("td", { className: classes[c] }, repeats(r, c) ? "" : text);
    body.replaceChildren(...shown.map((row, r) => element("tr", {}, ...row.map(cell(r)))));

    const [from, to, all] = [first + 1, first + shown.length, rows.length].map((n) => n.toLocaleString("en"));
    pager.querySelector("output").value = rows.length ? `Rows ${from}–${to} of ${all}` : "No row matches";
    previous.disabled = page === 0;
    next.disabled = first + table.size >= rows.length;
  }

  filter.addEventListener("input", () => {
    page = 0;
    show();
  });
  for (const button of [previous, next]) {
    button.addEventListener("click", () => {
      page += Number(button.value);
      show();
    });
  }
}

document.querySelectorAll(".pager").forEach(paginate);
