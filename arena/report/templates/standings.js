// Sorting the table of standings by a column that the reader picks.

// Text sorts by one language's rules for every reader, so that a link gives the same order.
const TEXT_ORDER = new Intl.Collator("en", { numeric: true });

/** The table, with headings that sort it. Rows that have no rank stay at the bottom. */
class SortableTable {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.body = table.tBodies[0];
    this.headings = [...table.tHead.rows[0].cells];
    this.rankedRows = [...table.querySelectorAll("tbody tr:not(.unscored, .unranked)")];

    for (const heading of this.headings) {
      heading.replaceChildren(makeElement("button", "", heading.textContent));
      heading.addEventListener("click", () => this.toggleSort(heading));
    }
  }

  /**
   * Sort the table as the address asks.
   * @param {View} view
   */
  showView(view) {
    this.sortBy(view.sort);
  }

  /**
   * Sort by a heading's column, in reverse if it is ascending already, and put that in the address.
   * @param {HTMLTableCellElement} heading
   */
  toggleSort(heading) {
    const column = heading.dataset.sort;
    const isAscending = heading.getAttribute("aria-sort") === "ascending";
    const sort = isAscending ? `-${column}` : column;
    this.sortBy(sort);
    writeView({ sort });
  }

  /**
   * Sort the ranked rows by a column. If there is no such column, they go back to their first order.
   * @param {string} sort A column's name, after a "-" for descending order: "mean" or "-mean".
   */
  sortBy(sort) {
    const isDescending = sort.startsWith("-");
    const column = isDescending ? sort.slice(1) : sort;
    const sortHeading = this.headings.find((heading) => heading.dataset.sort === column);

    for (const heading of this.headings) {
      heading.removeAttribute("aria-sort");
    }

    const rows = [...this.rankedRows];
    if (sortHeading) {
      const direction = isDescending ? -1 : 1;
      rows.sort((first, second) => direction * compareRows(first, second, sortHeading));
      sortHeading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    }
    this.body.prepend(...rows);
  }
}

/**
 * Compare two rows of the table by their values under a heading, as text or as numbers.
 * @param {HTMLTableRowElement} first
 * @param {HTMLTableRowElement} second
 * @param {HTMLTableCellElement} heading
 * @returns {number} Negative if the first row comes first in ascending order.
 */
function compareRows(first, second, heading) {
  const firstValue = first.cells[heading.cellIndex].dataset.value;
  const secondValue = second.cells[heading.cellIndex].dataset.value;
  if (heading.hasAttribute("data-text")) return TEXT_ORDER.compare(firstValue, secondValue);
  return Number(firstValue) - Number(secondValue);
}
