// The sequence diagram: a lifeline for each node, and an arrow from each message's departure to its arrival.
//
// Time runs down in order but not to scale. Each departure has a row to itself, so no two labels meet.

const STEPS_PER_PAGE = 24;
const MOST_LISTED_OBJECTS = 300;
const MOST_NAMED_RIDERS = 2;
const DIAGRAM = {
  width: 1040,
  gutter: 84,
  head: 58,
  leastColumn: 190,
  labelledRow: 25,
  plainRow: 9
};

// What a message hands over, and how its holder's lifeline shows that.
const RIGHTS = [
  {kind: 'Grant', gained: 'becomes the owner', name: 'owns the object', colour: COLOURS.green, offset: -7},
  {kind: 'Token', gained: 'gets the token', name: 'has the monitor\'s token', colour: COLOURS.purple, offset: 2},
];

/**
 * In the order of time. Clocks of different machines may disagree a little, but no arrow points up.
 * @param {Sequence} sequence
 * @returns {Step[]}
 */
function stepsOf(sequence) {
  const steps = sequence.steps.map(([from, to, start, end, kind, parts]) => ({
                                     from,
                                     to,
                                     start: start ?? end ?? 0,
                                     end: Math.max(start ?? 0, end ?? 0),
                                     hasBothEnds: start !== null && end !== null,
                                     kind,
                                     parts: parts.map(([object, role, version]) => ({object, role, version})),
                                   }));
  return steps.sort((left, right) => left.start - right.start);
}

/** @param {Step} step */
const subjectOf = step => step.parts.find(part => part.role === 'subject')?.object;

/**
 * "Token + notice v9", with the names of objects other than the chosen one.
 * @param {Step} step
 * @param {Sequence} sequence
 * @param {number|null} chosen
 */
function labelOf(step, sequence, chosen) {
  const subject = subjectOf(step);
  const implied = chosen ?? subject;
  const nameOf = (/** @type {number} */ object) => ` ${sequence.objects[object][0]}`;
  const riders = step.parts.filter(part => part.role !== 'subject');
  const named = riders.filter(part => chosen === null || part.object === chosen).slice(0, MOST_NAMED_RIDERS);
  const versionOf = (/** @type {Step['parts'][0]} */ part) =>
      `${part.object === implied ? '' : nameOf(part.object)} v${part.version}`;
  if (!sequence.has_messages && riders.length > 0) return step.kind + versionOf(riders[0]);
  const head = (isWait(step) ? step.kind.replace('-', ' ') : step.kind) +
      (subject === undefined || subject === chosen ? '' : nameOf(subject));
  if (isWait(step)) return `${head}, ${showMicros(step.end - step.start)}`;
  const more = riders.length > named.length ? [`${riders.length - named.length} more`] : [];
  return [head, ...named.map(part => part.role + versionOf(part)), ...more].join(' + ');
}

/**
 * Gives each end of each step its height.
 * @param {Step[]} page
 */
function layOut(page) {
  const ends = page.flatMap(
      step =>
          [{step, time: step.start, isStart: true},
           ...(step.hasBothEnds ? [{step, time: step.end, isStart: false}] : []),
  ]);
  ends.sort((left, right) => left.time - right.time);
  /** @type {Map<Step, {top: number, bottom: number}>} */
  const places = new Map();
  let y = DIAGRAM.head;
  const rows = ends.map(({step, time, isStart}) => {
    const isLabelled = isStart || RIGHTS.some(right => right.kind === step.kind);
    y += isLabelled ? DIAGRAM.labelledRow : DIAGRAM.plainRow;
    places.set(step, {top: places.get(step)?.top ?? y, bottom: y});
    return {time, y};
  });
  const height = y + DIAGRAM.labelledRow;
  const heightAt = (/** @type {number} */ time) =>
      time < rows[0].time ? DIAGRAM.head - 14 : rows.find(row => row.time >= time)?.y ?? height;
  return {places, height, heightAt};
}

/**
 * When each node held a right to the object: from a hand-over's arrival to the next one's departure.
 * @param {Step[]} steps
 * @param {number} object
 * @param {string} kind
 * @param {number} [until] Hand-overs that leave later are on another page.
 */
function tenuresOf(steps, object, kind, until = Infinity) {
  const all = steps.filter(step => step.kind === kind && subjectOf(step) === object);
  if (all.length === 0) return [];
  const moves = all.filter(move => move.start <= until);
  return [
    {node: all[0].from, from: -Infinity, to: moves[0]?.start ?? Infinity},
    ...moves.map((move, index) => ({node: move.to, from: move.end, to: moves[index + 1]?.start ?? Infinity})),
  ];
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} side 1 for text to the right of x, and -1 for text to its left.
 * @param {string} [style]
 */
const caption = (text, x, y, side, style = 'label') =>
    shape('text', {'x': x, 'y': y, 'class': style, 'text-anchor': ['end', 'middle', 'start'][side + 1]}, text);

/**
 * @param {Step} step
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 */
function arrow(step, from, to) {
  const colour = colourOfKind(step.kind);
  const carriesData = step.parts.some(part => part.role === 'copy');
  const degrees = Math.atan2(to.y - from.y, to.x - from.x) * 180 / Math.PI;
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return shape(
      'g',
      {class: 'arrow', transform: `translate(${from.x} ${from.y}) rotate(${degrees})`, stroke: colour, fill: colour},
      shape('circle', {r: 2.5}), shape('path', {'d': `M0 0H${length - 10}`, 'stroke-width': carriesData ? 3 : 1.3}),
      shape('path', {d: `M${length - 1} 0l-10 -4.5v9z`, fill: step.hasBothEnds ? colour : '#fff'}));
}

/**
 * Waits of several threads of one node stand side by side.
 * @param {Step} wait
 * @param {Step[]} page
 */
function depthOf(wait, page) {
  /** @type {number[]} */
  const busyUntil = [];
  for (const step of page.filter(other => isWait(other) && other.from === wait.from)) {
    const free = busyUntil.findIndex(end => end < step.start);
    const depth = free < 0 ? busyUntil.length : free;
    if (step === wait) return depth;
    busyUntil[depth] = step.end;
  }
  return 0;
}

/**
 * @param {Sequence} sequence
 * @param {Step[]} steps All of the chosen object's.
 * @param {Step[]} page
 * @param {number|null} chosen
 */
function drawDiagram(sequence, steps, page, chosen) {
  const endsOf = (/** @type {Step[]} */ some) => ascendingSet(some.flatMap(step => [step.from, step.to]));
  const nodes = endsOf(steps).length <= 5 ? endsOf(steps) : endsOf(page);
  const column = Math.max(DIAGRAM.leastColumn, (DIAGRAM.width - DIAGRAM.gutter) / nodes.length);
  const width = DIAGRAM.gutter + column * nodes.length;
  const xOf = (/** @type {number} */ node) => DIAGRAM.gutter + column * (nodes.indexOf(node) + 0.5);
  const {places, height, heightAt} = layOut(page);
  const exporter = chosen === null ? -1 : parseInt(sequence.objects[chosen][0]);

  const lifelines = nodes.map(
      node => shape(
          'g', {class: 'lifeline'}, shape('path', {d: `M${xOf(node)} 32V${height}`}),
          shape('rect', {x: xOf(node) - 62, y: 2, width: 124, height: 30, rx: 4}),
          caption(`node ${node}${node === exporter ? ' (home)' : ''}`, xOf(node), 22, 0, 'node')));
  const tenures = chosen === null ?
      [] :
      RIGHTS.map(
          ({kind, colour, offset}) => tenuresOf(steps, chosen, kind, page[page.length - 1].start)
                                          .filter(tenure => nodes.includes(tenure.node))
                                          .map(({node, from, to}) => {
                                            const [top, bottom] = [heightAt(from), heightAt(to)];
                                            const box = {x: xOf(node) + offset, y: top, width: 5, height: bottom - top};
                                            return bottom > top &&
                                                shape('rect', {...box, class: 'tenure', fill: colour});
                                          }));

  /** @type {Child[]} */
  const labels = [];
  const marks = page.map(step => {
    const {top, bottom} = places.get(step) ?? {top: 0, bottom: 0};
    const [from, to] = [xOf(step.from), xOf(step.to)];
    const label = labelOf(step, sequence, chosen);
    const objects = step.parts.map(({object, role}) => `${role}: ${objectTitle(sequence, object)}`);
    const tip = () => shape('title', {}, [`${label}, at ${showMoment(step.start)}`, ...objects].join('\n'));
    labels.push(caption(`+${showNumber(step.start - page[0].start)} µs`, DIAGRAM.gutter - 10, top + 4, -1, 'time'));
    if (isWait(step)) {
      const side = step.from === nodes[nodes.length - 1] ? 1 : -1;
      const x = from + side * (14 + 9 * Math.min(5, depthOf(step, page)));
      const colour = colourOfKind(step.kind);
      labels.push(shape('g', {}, tip(), caption(label, x + side * 8, top + 4, side, 'label wait')));
      const box = {x: x - 3, y: top, width: 6, height: bottom - top, rx: 3};
      return shape('rect', {...box, class: 'waiting', stroke: colour, fill: `${colour}22`}, tip());
    }
    const side = Math.sign(to - from) || 1;
    labels.push(shape('g', {}, tip(), caption(label, from + side * 22, top - 4, side)));
    const right = RIGHTS.find(each => each.kind === step.kind);
    if (right && step.hasBothEnds) labels.push(caption(right.gained, to + side * 22, bottom + 4, side, 'label gain'));
    return shape('g', {}, tip(), arrow(step, {x: from, y: top}, {x: to, y: bottom}));
  });
  const diagram = shape('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img'}, lifelines, tenures, marks, labels);
  diagram.setAttribute('aria-label', 'A sequence diagram of the messages between nodes');
  if (width > DIAGRAM.width) /** @type {SVGElement} */
    (diagram).style.minWidth = `${0.8 * width}px`;
  return diagram;
}

/**
 * @param {Sequence} sequence
 * @param {number} object
 */
function objectTitle(sequence, object) {
  const [name, classIndex] = sequence.objects[object];
  return `${sourceName(sequence.classes[classIndex])} ${name}`;
}

/**
 * @param {Trace} trace
 * @returns {Section|null}
 */
function sequenceSection({sequence}) {
  if (!sequence) return null;
  const all = stepsOf(sequence);
  const concerns =
      all.flatMap(step => [...new Set(step.parts.map(part => part.object))].map(object => ({object, step})));
  const objects = groupBy(concerns, concern => concern.object).sort((left, right) => right[1].length - left[1].length);
  const choices = [
    {object: null, title: 'All objects', steps: all},
    ...objects.slice(0, MOST_LISTED_OBJECTS)
        .map(([object,
               group]) => ({object, title: objectTitle(sequence, object), steps: group.map(concern => concern.step)})),
  ];
  let choice = choices[1];
  let pageNumber = 1;

  const diagram = element('div.scroll.diagram');
  const key = element('div');
  const where = element('span');
  const pageField = Object.assign(document.createElement('input'), {type: 'number', min: '1'});
  const previous = button('← Earlier', () => show(pageNumber - 1));
  const next = button('Later →', () => show(pageNumber + 1));
  const show = (/** @type {number} */ wanted) => {
    const pages = Math.ceil(choice.steps.length / STEPS_PER_PAGE);
    pageNumber = Math.max(1, Math.min(pages, Math.round(wanted) || 1));
    const page = choice.steps.slice((pageNumber - 1) * STEPS_PER_PAGE, pageNumber * STEPS_PER_PAGE);
    Object.assign(pageField, {value: pageNumber, max: pages});
    previous.disabled = pageNumber === 1;
    next.disabled = pageNumber === pages;
    where.textContent = ` of ${showNumber(pages)}, from ${showMoment(Math.round(page[0].start))}`;
    diagram.replaceChildren(drawDiagram(sequence, choice.steps, page, choice.object));
    const rights =
        RIGHTS.filter(({kind}) => choice.object !== null && tenuresOf(choice.steps, choice.object, kind).length);
    key.replaceChildren(
        legend(rights.map(({name, colour}) => ({name: `The node ${name}`, colour, basis: 'measured'}))),
        messageKey(choice.steps));
  };
  pageField.addEventListener('change', () => show(pageField.valueAsNumber));
  const titles = choices.map(({title, steps}) => `${shortened(title, 60)} (${plural(steps.length, 'step')})`);
  const objectPicker = picker('Object', titles, 1, index => {
    choice = choices[index];
    show(1);
  });
  show(1);

  const body = [
    note(
        'Time runs down, in order but not to scale. An arrow goes from where a message left to where it arrived, and ' +
        'is thick if it carries data. A bar beside a lifeline is a thread that waits. An object is named after its ' +
        'home, the node that first shared it, which is its directory unless the run chose the master.'),
    sequence.has_messages ?
        all.some(step => !step.hasBothEnds) &&
            note(
                'A level arrow with a hollow head has only one end in the trace, as when a node does not know the object.') :
        note('This trace has no requests and no arrivals, so the arrows are level and show only what was carried.'),
    element('div.controls', objectPicker, previous, next, element('label', 'Page ', pageField, where)),
    diagram,
    key,
    sequence.events_left_out > 0 &&
        element(
            'p.note.thinned',
            `Thinned: the diagram has the first ${showNumber(all.length)} steps, and leaves out ` +
                `${showNumber(sequence.events_left_out)} later events. A narrower filter reaches further.`),
    objects.length > MOST_LISTED_OBJECTS &&
        note(`The list has the ${MOST_LISTED_OBJECTS} busiest of ${showNumber(objects.length)} objects.`),
  ];
  return {id: 'sequence', title: 'Messages', body};
}
