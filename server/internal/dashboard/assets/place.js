export const height = 56;
const minWidth = 150;

/** Gives each node, which has a layer and a lane, its x and y. Returns the nodes' width, and a function for an edge's path. */
export function place(nodes, room) {
  const gap = 28;
  const layers = Math.max(...nodes.map((node) => node.layer)) + 1;
  const columns = Math.min(layers, Math.floor((room + gap) / (minWidth + gap)));
  return columns >= Math.min(layers, 3) ? across(nodes, columns, Math.min(200, Math.floor((room + gap) / columns - gap)), gap) : down(nodes, room);
}

/** The layers run from left to right, and wrap into bands as words do into lines. */
function across(nodes, columns, width, gap) {
  const [laneGap, bandGap, margin] = [16, 32, 10];
  const bandOf = (node) => Math.floor(node.layer / columns);
  const tops = [0];
  for (const band of Object.values(Object.groupBy(nodes, bandOf))) {
    const lanes = [...new Set(band.map((node) => node.lane))].sort((a, b) => a - b);
    for (const node of band) {
      node.x = (node.layer % columns) * (width + gap);
      node.y = tops.at(-1) + lanes.indexOf(node.lane) * (height + laneGap);
    }
    tops.push(tops.at(-1) + lanes.length * (height + laneGap) - laneGap + bandGap);
  }
  const edge = (from, to) => {
    const [x, y, endY] = [from.x + width, from.y + height / 2, to.y + height / 2];
    if (bandOf(from) === bandOf(to) && to.layer > from.layer + 1) { // it runs between the lanes, past the nodes on its way
      const between = from.y + height + laneGap / 2;
      return `M${x} ${y}h${margin}V${between}H${to.x - margin}V${endY}h${margin}`;
    }
    if (bandOf(from) < bandOf(to)) return `M${x} ${y}h${margin}V${tops[bandOf(to)] - bandGap / 2}H${to.x - margin}V${endY}h${margin}`;
    return `M${x} ${y}C${to.x - 8} ${y} ${to.x - gap + 8} ${endY} ${to.x} ${endY}`;
  };
  return { width, edge };
}

/** On a narrow screen, they run from top to bottom. */
function down(nodes, room) {
  const [laneGap, gap] = [14, 26];
  const lanes = Math.max(...nodes.map((node) => node.lane)) + 1;
  const width = Math.max(136, Math.floor((room + laneGap) / lanes - laneGap));
  for (const node of nodes) [node.x, node.y] = [node.lane * (width + laneGap), node.layer * (height + gap)];
  const edge = (from, to) => {
    const [x, y, endX] = [from.x + width / 2, from.y + height, to.x + width / 2];
    if (to.layer > from.layer + 1) return `M${x} ${y}v${gap / 2}H${from.x + width + laneGap / 2}V${to.y - gap / 2}H${endX}V${to.y}`;
    return `M${x} ${y}C${x} ${to.y - 4} ${endX} ${to.y - gap + 4} ${endX} ${to.y}`;
  };
  return { width, edge };
}
