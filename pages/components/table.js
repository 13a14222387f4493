// A table of results. It sorts in the browser, and reports a clicked cell by the names of its row and its column.

const words = new Intl.Collator(undefined, { numeric: true });

/** Cells without a number come last, whichever way the others run. */
function compare(one, other, direction) {
  if (!one.classList.contains("number")) return direction * words.compare(one.textContent, other.textContent);
  const [first, second] = [one.dataset.value, other.dataset.value];
  if (first === undefined || second === undefined) return (first === undefined) - (second === undefined);
  return direction * (first - second);
}

/** Makes what a cell holds reachable by keyboard. */
function asButton(cell) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...cell.childNodes);
  cell.append(button);
}

function makeSortable(table, view) {
  const headings = [...table.querySelectorAll("th[scope=col]")];
  const rows = [...table.tBodies[0].rows];
  const sort = () => {
    const { column, direction } = view;
    for (const [index, heading] of headings.entries()) {
      heading.ariaSort = index === column && direction ? (direction > 0 ? "ascending" : "descending") : null;
    }
    const inOrder = (one, other) => compare(one.cells[column], other.cells[column], direction);
    table.tBodies[0].append(...(direction && column < headings.length ? rows.toSorted(inOrder) : rows));
  };
  for (const [index, heading] of headings.entries()) {
    asButton(heading);
    heading.onclick = () => {
      view.direction = index === view.column ? { 1: -1, "-1": 0, 0: 1 }[view.direction] : 1;
      view.column = index;
      sort();
    };
  }
  sort();
}

function makeClickable(table, { rows, columns, picked }, report) {
  table.classList.add("clickable");
  for (const [index, row] of [...table.querySelectorAll("tbody tr, tfoot tr")].entries()) {
    if (row.cells[0].textContent) asButton(row.cells[0]);
    if (rows[index] === picked?.[0]) row.cells[columns.indexOf(picked[1])]?.classList.add("picked");
    row.onclick = ({ target }) => {
      if (getSelection().isCollapsed) report([rows[index], columns[target.closest("td").cellIndex]]);
    };
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.translabView ??= { holder: parentElement.appendChild(document.createElement("div")), direction: 0 };
  const view = parentElement.translabView;
  if (view.drawn === JSON.stringify(data)) return;
  view.drawn = JSON.stringify(data);
  const { scrollLeft, scrollTop } = view.holder.firstChild ?? {};
  view.holder.innerHTML = data.html; // escaped by the server
  const table = view.holder.querySelector("table");
  table.ariaLabel = data.title;
  if (data.rows) makeClickable(table, data, (cell) => setTriggerValue("cell", cell));
  if (data.sortable) makeSortable(table, view);
  view.holder.firstChild.scrollTo(scrollLeft, scrollTop);
}
