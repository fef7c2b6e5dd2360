import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

export const chartInk = { before: "#a9b4c0", ground: "#c9a56a", water: "#4db2f7", cursor: "#ff7ac8" };

/** The columns of both charts, after the distance. */
export type Columns = [along: number[], before: (number | null)[], ground: (number | null)[], water: (number | null)[]];

/** Old ground, new ground and the water between, in a chart that fills an element. */
export function groundPlot(
  holder: HTMLElement,
  along: (metres: number) => string,
  more: Partial<uPlot.Options>,
): uPlot {
  const axis = {
    stroke: "#8b98a7",
    font: "11px system-ui, sans-serif",
    grid: { stroke: "#ffffff0d", width: 1 },
    ticks: { show: false },
  };
  const line = { points: { show: false }, width: 1.5 };
  const heights = (_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax => {
    if (low === null || high === null) return [null, null];
    const margin = 0.3 + 0.08 * (high - low);
    return [low - margin, high + margin];
  };
  const options: uPlot.Options = {
    width: 100,
    height: 100,
    padding: [6, 18, 0, 0],
    legend: { show: false },
    scales: { x: { time: false }, y: { range: heights } },
    axes: [
      { ...axis, size: 24, gap: 4, space: 64, values: (_, ticks) => ticks.map(along) },
      { ...axis, size: 56, gap: 4, space: 26, values: (_, ticks) => ticks.map((tick) => `${tick} m`) },
    ],
    series: [
      {},
      { ...line, stroke: chartInk.before, width: 1, dash: [4, 3] },
      { ...line, stroke: chartInk.ground, fill: `${chartInk.ground}26`, fillTo: (plot) => plot.scales.y.min ?? 0 },
      { ...line, stroke: chartInk.water },
    ],
    bands: [{ series: [3, 2], fill: `${chartInk.water}88` }],
    ...more,
  };
  const plot = new uPlot(options, [[], [], [], []], holder);
  new ResizeObserver(() => {
    if (holder.clientWidth > 0) plot.setSize({ width: holder.clientWidth, height: holder.clientHeight });
  }).observe(holder);
  return plot;
}
