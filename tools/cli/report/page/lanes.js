// Spans of time in rows. Chart.js supplies the axis, and the spans are painted on it, as there may be many thousands.

const LANE_PIXELS = 22;
const GROUP_LABEL_PIXELS = 64;
const LANE_LABEL_PIXELS = 130;

/**
 * A cell of several events is as dark as it is busy.
 * @param {Cell} cell
 */
const opacityOf = ([start, end, count, busy]) =>
    count === 1 || busy === 0 ? 1 : Math.min(1, 0.3 + 0.7 * busy / (end - start));

/**
 * @param {any} chart
 * @param {Lane[]} lanes
 * @param {Basis} basis
 */
function drawLanes(chart, lanes, basis) {
  const {left, right, top} = chart.chartArea;
  const pen = chart.ctx;
  for (const [row, lane] of lanes.entries()) {
    const y = top + row * LANE_PIXELS;
    if (lane.group !== lanes[row - 1]?.group) {
      pen.fillStyle = '#c5ccd3';
      pen.fillRect(0, y, right, 1);
      write(chart, lane.group, 0, y + LANE_PIXELS / 2, 'left');
    }
    write(chart, shortened(lane.name, 22), left - 8, y + LANE_PIXELS / 2, 'right');
    for (const {cells, colour} of lane.parts) {
      const wideFill = fillFor(colour, basis);
      for (const cell of cells) {
        const from = Math.max(left, chart.scales.x.getPixelForValue(cell[0]));
        const to = Math.min(right, chart.scales.x.getPixelForValue(cell[1]));
        if (to < from) continue;
        pen.globalAlpha = opacityOf(cell);
        pen.fillStyle = wideFill;
        pen.fillRect(from, y + 4, Math.max(1, to - from), LANE_PIXELS - 8);
        if (to - from < 4) continue;
        pen.fillStyle = basis === 'modelled' ? colour : '#fff';  // An edge, to tell neighbours apart.
        pen.fillRect(from, y + 4, 1, LANE_PIXELS - 8);
      }
    }
    pen.globalAlpha = 1;
  }
}

/**
 * @param {any} chart
 * @param {Lane[]} lanes
 * @param {MouseEvent} event
 */
function describeCellUnder(chart, lanes, event) {
  const lane = lanes[Math.floor((event.offsetY - chart.chartArea.top) / LANE_PIXELS)];
  const [from, to] = [-2, 2].map(slack => chart.scales.x.getValueForPixel(event.offsetX + slack));
  const near = (lane?.parts ?? []).flatMap(part => part.cells.filter(([start, end]) => start <= to && end >= from));
  if (near.length === 0) return '';
  const [, , , , at, duration, , label] = near.reduce((best, cell) => cell[5] > best[5] ? cell : best);
  const others = sum(near.map(cell => cell[2])) - 1;
  return `${showMoment(at)}: ${label}` + (duration > 0 ? `, for ${showMicros(duration)}` : '') +
      (others > 0 ? ` (and ${plural(others, 'more event')} here)` : '');
}

/**
 * Dragging zooms in, and so do the buttons.
 * @param {string} title
 * @param {Lane[]} lanes
 * @param {Basis} basis
 * @param {number} startMicros
 * @param {number} endMicros
 */
function laneChart(title, lanes, basis, startMicros, endMicros) {
  const hint = 'Point at an event to read it. Drag across the chart to zoom in.';
  const readout = element('p.readout', hint);
  /** @type {any} */
  let chart = null;
  /** @type {{from: number, to: number}|null} */
  let drag = null;

  const show = (/** @type {number} */ from, /** @type {number} */ to) => {
    Object.assign(
        chart.options.scales.x, {min: Math.max(startMicros, from), max: Math.min(endMicros, Math.max(to, from + 1))});
    chart.update();
  };
  const zoom = (/** @type {number} */ factor) => {
    const {min, max} = chart.scales.x;
    const margin = (max - min) * (1 - factor) / 2;
    show(min + margin, max - margin);
  };
  const paint = (/** @type {any} */ drawn) => {
    drawLanes(drawn, lanes, basis);
    drawn.ctx.fillStyle = `${COLOURS.blue}30`;
    if (drag) drawn.ctx.fillRect(drag.from, drawn.chartArea.top, drag.to - drag.from, drawn.chartArea.height);
  };

  const box = canvasBox(title, Math.max(2, lanes.length) * LANE_PIXELS + 60, canvas => {
    const x = {
      min: startMicros,
      max: endMicros,
      grid: {color: GRID_COLOUR},
      title: {display: true, text: basis === 'modelled' ? 'modelled time' : 'time since the start'},
      ticks: {callback: showMoment, maxRotation: 0, includeBounds: false, maxTicksLimit: 9},
    };
    const layout = {padding: {left: GROUP_LABEL_PIXELS + LANE_LABEL_PIXELS, right: 10}};
    const options = {events: [], layout, scales: {x, y: {display: false}}};
    chart = new Chart(canvas, {type: 'scatter', data: {datasets: []}, options, plugins: [{afterDraw: paint}]});
    canvas.addEventListener('pointerdown', event => {
      drag = {from: event.offsetX, to: event.offsetX};
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', event => {
      readout.textContent = describeCellUnder(chart, lanes, event) || hint;
      if (!drag) return;
      drag.to = event.offsetX;
      chart.draw();
    });
    canvas.addEventListener('pointerup', () => {
      const pixels = drag ? ascendingSet([drag.from, drag.to]) : [];
      drag = null;
      const [from, to] = pixels.map(pixel => chart.scales.x.getValueForPixel(pixel));
      pixels[1] - pixels[0] > 4 ? show(from, to) : chart.draw();
    });
  });
  const buttons = element(
      'span.controls', button('Zoom in', () => zoom(0.5)), button('Zoom out', () => zoom(2)),
      button('Whole run', () => show(startMicros, endMicros)));
  return element('figure.lanes', element('figcaption', element('span', title), basisTag(basis), buttons), box, readout);
}
