// Draws the lines that the reader picks, on a scale that fits them.
document.querySelector(".trend").addEventListener("change", ({ currentTarget: chart }) => {
  const boxes = [...chart.querySelectorAll("input")];
  const lines = [...chart.querySelectorAll(".plot polyline")].reverse();
  const picked = lines.filter((line, row) => !line.classList.toggle("unpicked", !boxes[row].checked));
  if (!picked.length) return;
  const low = Math.min(...picked.map((line) => line.dataset.low));
  const high = Math.max(...picked.map((line) => line.dataset.high));
  chart.querySelector(".plot svg").setAttribute("viewBox", `0 ${-high} 100 ${high - low}`);
  chart.querySelectorAll(".level").forEach((level, step, { length }) => {
    level.textContent = (low + ((high - low) * step) / (length - 1)).toFixed(2);
  });
});
for (const box of document.querySelectorAll(".trend input")) box.disabled = false;
