// Lays a DAG out in layers: each node right after its last parent, with few crossing edges.

const SWEEPS = 8;

/**
 * Gives `nodes` (each with its `layer` and its `place` across it) and `edges` (each with the
 * `stops` that it passes). `breadth` is the room that a node takes across its layer.
 */
export function layOut(graph, breadth, laneBreadth) {
  const nodes = new Map();
  const layers = [];
  const add = (layer, size, name) => {
    const item = { name, layer, size, before: [], after: [], lanes: [] };
    (layers[layer] ??= []).push(item);
    return item;
  };
  const link = (from, to) => {
    from.after.push(to);
    to.before.push(from);
    return to;
  };
  const edges = [];
  const visit = (name) => {
    if (nodes.has(name)) return nodes.get(name);
    const parents = graph[name].map(visit);
    const node = add(Math.max(0, ...parents.map((parent) => parent.layer + 1)), breadth, name);
    nodes.set(name, node);
    for (const parent of parents) {
      // A long edge keeps a lane in each layer that it crosses. A node's edges share their lanes.
      const stops = [parent];
      for (let layer = parent.layer + 1; layer < node.layer; layer++) {
        stops.push((parent.lanes[layer] ??= link(stops.at(-1), add(layer, laneBreadth))));
      }
      edges.push({ from: parent.name, to: name, stops: [...stops, link(stops.at(-1), node)] });
    }
    return node;
  };
  Object.keys(graph).forEach(visit);

  layers.forEach((layer) => spread(layer, () => 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    layers.toReversed().forEach((layer) => settle(layer, "after"));
    layers.forEach((layer) => settle(layer, "before"));
  }
  settle(layers[0], "after");
  const items = layers.flat();
  const start = Math.min(...items.map((item) => item.place - item.size / 2));
  items.forEach((item) => (item.place -= start));
  const extent = Math.max(...items.map((item) => item.place + item.size / 2));
  return { nodes: [...nodes.values()], edges, layerCount: layers.length, extent };
}

/** Order a layer by the mean place of each item's neighbours, and move it towards them. */
function settle(layer, side) {
  const mean = (items) => items.reduce((sum, item) => sum + item.place, 0) / items.length;
  const wanted = new Map(layer.map((item) => [item, mean(item[side].length ? item[side] : [item])]));
  layer.sort((a, b) => wanted.get(a) - wanted.get(b));
  spread(layer, (item) => wanted.get(item));
}

/** The places nearest to those wanted at which nothing overlaps: runs that collide are merged. */
function spread(layer, wanted) {
  const runs = [];
  let packed = 0;
  for (const item of layer) {
    item.place = packed + item.size / 2;
    packed += item.size;
    let run = { items: [item], shift: wanted(item) - item.place };
    while (runs.length && runs.at(-1).shift > run.shift) {
      const previous = runs.pop();
      const items = [...previous.items, ...run.items];
      const total = previous.shift * previous.items.length + run.shift * run.items.length;
      run = { items, shift: total / items.length };
    }
    runs.push(run);
  }
  for (const { items, shift } of runs) items.forEach((item) => (item.place += shift));
}
