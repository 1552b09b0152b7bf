/** Make the headings sort the table. Returns the function that shows a view's sorting. */
function offerSorting(table) {
  const headings = [...table.tHead.rows[0].cells];
  const ranked = [...table.querySelectorAll("tbody tr:not(.unscored, .unranked)")];
  // One language for every reader, so that a link gives the same order.
  const byText = new Intl.Collator("en", { numeric: true }).compare;

  function sortBy(sort) {
    const sign = sort.startsWith("-") ? -1 : 1;
    const heading = headings.find((each) => each.dataset.sort === sort.replace(/^-/, ""));
    const rows = [...ranked];
    for (const each of headings) each.removeAttribute("aria-sort");
    if (heading) {
      const value = (row) => row.cells[heading.cellIndex].dataset.value;
      const order = "text" in heading.dataset ? byText : (a, b) => a - b;
      rows.sort((a, b) => sign * order(value(a), value(b)));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    }
    table.tBodies[0].prepend(...rows);
  }

  for (const heading of headings) {
    heading.replaceChildren(element("button", "", heading.textContent));
    heading.addEventListener("click", () => {
      const sort = (heading.getAttribute("aria-sort") === "ascending" ? "-" : "") + heading.dataset.sort;
      sortBy(sort);
      writeView({ sort });
    });
  }
  return (view) => sortBy(view.sort);
}
