// The chart of running means, on a board of real days. The reader picks which lines it draws.

/**
 * Make the checkboxes in the chart's legend pick its lines.
 * @param {HTMLElement} chart
 */
function enableTrendChart(chart) {
  chart.addEventListener("change", () => drawPickedLines(chart));
  for (const checkbox of chart.querySelectorAll("input")) {
    checkbox.disabled = false;
  }
}

/**
 * Show only the lines whose checkboxes are ticked, on a scale that fits them.
 * @param {HTMLElement} chart
 */
function drawPickedLines(chart) {
  const checkboxes = chart.querySelectorAll("input");
  // The lines are in the reverse of the legend's order, so that the leader's is drawn on top.
  const lines = [...chart.querySelectorAll(".plot polyline")].reverse();

  const pickedLines = [];
  for (const [index, line] of lines.entries()) {
    const isPicked = checkboxes[index].checked;
    line.classList.toggle("unpicked", !isPicked);
    if (isPicked) pickedLines.push(line);
  }
  if (pickedLines.length === 0) return;

  const low = Math.min(...pickedLines.map((line) => Number(line.dataset.low)));
  const high = Math.max(...pickedLines.map((line) => Number(line.dataset.high)));
  setChartScale(chart, low, high);
}

/**
 * Make the chart span the means from `low` to `high`, and label its axis to match.
 * @param {HTMLElement} chart
 * @param {number} low
 * @param {number} high
 */
function setChartScale(chart, low, high) {
  // SVG's y points down, so a line's y is minus the mean.
  chart.querySelector(".plot svg").setAttribute("viewBox", `0 ${-high} 100 ${high - low}`);

  const labels = chart.querySelectorAll(".level");
  for (const [step, label] of labels.entries()) {
    const mean = low + ((high - low) * step) / (labels.length - 1);
    label.textContent = mean.toFixed(2);
  }
}
