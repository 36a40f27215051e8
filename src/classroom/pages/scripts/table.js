// Sorts and filters the table of students.

{
  const table = element("marks", HTMLTableElement);
  const filter = element("filter", HTMLInputElement);
  const rows = [...table.tBodies[0].rows];
  const headers = [...table.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  /** @type {(a: HTMLElement, b: HTMLElement) => number} */
  const order = (a, b) => a.dataset.points
    ? Number(a.dataset.points) - Number(b.dataset.points)
    : collator.compare(a.textContent, b.textContent);

  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach(other => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    table.tBodies[0].replaceChildren(...rows.sort((a, b) => sign * order(a.cells[column], b.cells[column])));
  }));
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    rows.forEach(row => { row.hidden = !row.textContent.toLowerCase().includes(wanted); });
  });
}
