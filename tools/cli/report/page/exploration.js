// The sections that show what `vm explore` found.

const MOST_CHARTED_METHODS = 8;
const MOST_UNFOLDED_ROWS = 10;
const STATUS_WORDS = new Map([
  ['ok', 'ok'], ['failed', 'failed'], ['timed-out', 'timed out'], ['different-output', 'other output'],
  ['mismatch', 'wrong results']
]);

/** @param {Run} run */
const statusOf = run => STATUS_WORDS.get(run.status) ?? run.status;

/** @param {Exploration} exploration */
const recommendedRun = exploration => exploration.runs?.[exploration.recommendation?.run ?? -1];

/**
 * The run that the trace is of.
 * @param {Exploration} exploration
 */
const tracedRun = exploration =>
    exploration.runs?.find(run => run.settings?.purpose === 'trace' && run.stats) ?? recommendedRun(exploration);

/**
 * One run for each choice. Of repeats it is one that went wrong, or else the fastest.
 * @param {Run[]} runs
 */
function comparedRuns(runs) {
  const compared = runs.filter(run => !run.settings?.purpose && !run.settings?.parameter);
  return groupBy(compared, run => run.label)
      .map(
          ([, repeats]) => repeats.find(run => run.status !== 'ok') ??
              repeats.reduce((best, run) => (run.wall_seconds ?? 0) < (best.wall_seconds ?? 0) ? run : best));
}

/**
 * A table of the first rows, with the others folded away.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function longTable(rows, columns) {
  if (rows.length <= MOST_UNFOLDED_ROWS + 2) return table(rows, columns);
  const others = rows.slice(MOST_UNFOLDED_ROWS);
  const folded = element('details', element('summary', `${showNumber(others.length)} more`), table(others, columns));
  return [table(rows.slice(0, MOST_UNFOLDED_ROWS), columns), folded];
}

/**
 * A run that went wrong gets no bar, only a word.
 * @param {string} x
 * @param {Run} run
 * @param {Figure} value
 * @param {(value: Figure) => string} [show]
 * @returns {Point}
 */
const pointOf = (x, run, value, show) =>
    run.status === 'ok' ? [x, value, show?.(value)] : [x, null, `✕ ${statusOf(run)}`];

/** @param {Exploration} exploration */
function warningsOf(exploration) {
  const runs = exploration.runs ?? [];
  const warnings = [];
  if (exploration.complete === false) {
    const planned = exploration.planned_runs ? ` of ${exploration.planned_runs}` : '';
    warnings.push(`The exploration was stopped early, after ${runs.length}${planned} runs.`);
  }
  if (exploration.outputs_agree === false) warnings.push('The runs did not all print the same output.');
  const failed = runs.filter(run => run.status !== 'ok');
  if (failed.length > 0) {
    const counts = groupBy(failed, statusOf).map(([status, group]) => `${status}: ${group.length}`);
    warnings.push(`${failed.length} of ${plural(runs.length, 'run')} went wrong (${counts.join(', ')}).`);
  }
  return warnings;
}

/**
 * @param {Exploration} exploration
 * @returns {Section}
 */
function recommendationSection(exploration) {
  const {summary, command} = exploration.recommendation ?? {};
  const run = recommendedRun(exploration);
  const best = exploration.methods?.find(method => method.candidate);
  /** @type {[string, string, Basis][]} */
  let figures = [];
  if (exploration.mode === 'candidates' && best && command) {
    const bounds = best.bounds ?? [];
    const bound = bounds.find(each => each.speed_up === largest(bounds.map(other => other.speed_up ?? 0)));
    figures = [
      ['Best candidate\'s share of the time', showShare(best.time_share), 'modelled'],
      ['Calls', showNumber(best.calls), 'counted'],
      [`Speed-up on ${bound?.platform}, at most`, showFactor(bound?.speed_up), 'modelled'],
      ['Cycles per call to beat', showNumber(bound?.cycles_to_beat), 'modelled'],
    ];
  } else if (exploration.mode === 'candidates') {
    figures = [
      ['Time in I/O', showSeconds(exploration.io_seconds || null), 'measured'],
      ['Time in native libraries', showSeconds(exploration.library_seconds || null), 'measured'],
    ];
  } else if (exploration.mode === 'mapping' && run) {
    figures = [
      ['Speed-up over the host', showFactor(run.speed_up), 'modelled'],
      ['With reconfiguration', showFactor(run.speed_up_with_reconfiguration), 'modelled'],
      ['Time', showSeconds(run.stats?.hw?.modelled_seconds), 'modelled'],
      ['Kernel calls', showNumber(run.stats?.hw?.kernel_calls), 'counted'],
    ];
  } else if (exploration.mode === 'cluster' && run) {
    figures = [
      ['Speed-up over one node', showFactor(run.speed_up), 'measured'],
      ['Wall time', showSeconds(run.wall_seconds), 'measured'],
      ['Messages', showNumber(run.stats?.dsm?.messages), 'counted'],
      ['Sent', showBytes(run.stats?.dsm?.bytes), 'counted'],
    ];
  }
  const body = [
    element('p.lead', withCode(summary || 'The exploration makes no recommendation.')),
    command && element('pre.command', command),
    tiles(figures),
    (exploration.notes ?? []).map(text => note(withCode(text))),
  ];
  return {id: 'recommendation', title: 'Recommendation', body};
}

/**
 * With the break-even points, which lie on the host's line and are labelled.
 * @param {Sweep} sweep
 * @param {Sweep['series'][0]} series
 * @returns {Point[]}
 */
function sweptPoints(sweep, series) {
  const host = sweep.series.find(each => each.name === 'host')?.points ?? [];
  const hostSecondsAt = (/** @type {number} */ at) => {
    const below = host.filter(point => point.value <= at).sort((left, right) => right.value - left.value)[0];
    const above = host.filter(point => point.value >= at).sort((left, right) => left.value - right.value)[0];
    const [from, to] = [below?.modelled_seconds ?? NaN, above?.modelled_seconds ?? NaN];
    return below === above ? from : from + (to - from) * (at - below?.value) / (above?.value - below?.value);
  };
  /** @type {Point[]} */
  const points =
      series.points.map(({value, modelled_seconds: seconds}) => [value, seconds, seconds == null ? '✕' : '']);
  for (const {value} of (sweep.break_even ?? []).filter(crossing => crossing.series === series.name)) {
    if (hostSecondsAt(value) >= 0) points.push([value, hostSecondsAt(value), showNumber(value), 'break-even']);
  }
  return points.sort(([left], [right]) => Number(left) - Number(right));
}

/** @param {Sweep} sweep */
function sweepPanel(sweep) {
  const values = sweep.series.flatMap(series => series.points.map(point => point.value));
  const times = sweep.series.flatMap(series => series.points.flatMap(point => point.modelled_seconds ?? []));
  const isWide = (/** @type {number[]} */ all) => Math.min(...all) > 0 && largest(all) / Math.min(...all) >= 20;
  let others = 0;
  return /** @type {Panel} */ ({
    title: sweep.platform ? `${sweep.parameter} on ${sweep.platform}` : sweep.parameter,
    type: 'line',
    basis: 'modelled',
    x: {label: sweep.parameter, log: isWide(values)},
    y: {label: 'time of the program', log: isWide(times), format: showSeconds},
    series: sweep.series.map(series => ({
                               name: series.name,
                               colour: series.name === 'host' ? COLOURS.black : PALETTE[others++ % PALETTE.length],
                               points: sweptPoints(sweep, series),
                             })),
  });
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function sweepsSection({sweeps}) {
  if (!sweeps?.length) return null;
  const crossings = sweeps.flatMap(sweep => (sweep.break_even ?? []).map(crossing => ({sweep, ...crossing})));
  const body = [
    note(
        'The program\'s time as one figure of the platform changes. Lower is better, and offloading pays where its ' +
        'line is under the host\'s. The numbers are the break-even points.'),
    panelGrid(sweeps.map(sweepPanel), Math.min(sweeps.length, 2)),
    part(
        'Break-even points',
        table(
            crossings,
            [
              {title: 'Platform', cell: row => row.sweep.platform},
              {title: 'Setting', cell: row => row.series},
              {title: 'Beats the host when', cell: row => [code(row.sweep.parameter), ` is ${row.wins ?? 'at'}`]},
              {title: 'Value', basis: 'modelled', cell: row => showNumber(row.value)},
            ])) ??
        note('No line crosses the host\'s within the swept range.'),
  ];
  return {id: 'sweeps', title: 'Sweeps', body};
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function candidatesSection({methods}) {
  if (!methods?.length) return null;
  const isOverloaded = (/** @type {Method} */ method) => methods.some(m => m !== method && m.name === method.name);
  const nameOf = (/** @type {Method} */ method) => method.name + (isOverloaded(method) ? method.descriptor ?? '' : '');
  const charted = methods.slice(0, MOST_CHARTED_METHODS);
  /** @type {Panel} */
  const shares = {
    title: 'Share of the program\'s time',
    type: 'row',
    basis: 'modelled',
    y: {format: showShare, max: largest(charted.map(method => method.time_share ?? 0)) > 0.8 ? 1 : undefined},
    series: [
      {name: 'with what it calls', points: charted.map(method => [nameOf(method), method.time_share])},
      {name: 'by itself', points: charted.map(method => [nameOf(method), method.self_share])},
    ],
  };
  const bounds = methods.filter(method => method.candidate)
                     .flatMap(method => (method.bounds ?? []).map((bound, index) => ({method, index, ...bound})));
  const verdictOf = (/** @type {Method} */ method) => method.candidate ?
      element('span.badge.good', 'candidate') :
      !method.obstacles?.length ?
      method.verdict :
      method.obstacles.map(
          obstacle => element('div.obstacle', element('span.badge', obstacle), method.reasons?.[obstacle]));
  const body = [
    panelGrid([shares]),
    part(
        'Methods',
        longTable(
            methods,
            [
              {title: 'Method', cell: method => code(nameOf(method))},
              {title: 'Time', basis: 'modelled', cell: method => showShare(method.time_share)},
              {title: 'Calls', basis: 'counted', cell: method => showNumber(method.calls)},
              {title: 'Reaches', basis: 'counted', cell: method => showBytes(method.bytes_reached)},
              {title: 'Re-reads', basis: 'counted', cell: method => showBytes(method.bytes_reread)},
              {title: 'Writes', basis: 'counted', cell: method => showBytes(method.bytes_written)},
              {title: 'New', basis: 'counted', cell: method => showBytes(method.bytes_new)},
              {title: 'Fit for hardware, or what rules it out', cell: verdictOf},
            ])),
    note('Bytes are for one call. The new ones have changed since an earlier call, and so must cross the link again.'),
    part(
        'What a kernel could gain',
        longTable(
            bounds,
            [
              {title: 'Method', cell: row => row.index === 0 && code(nameOf(row.method))},
              {title: 'Platform', cell: row => row.platform},
              {title: 'Speed-up, at most', basis: 'modelled', cell: row => showFactor(row.speed_up)},
              {
                title: 'With reconfiguration',
                basis: 'modelled',
                cell: row => showFactor(row.speed_up_with_reconfiguration)
              },
              {title: 'Cycles per call to beat', basis: 'modelled', cell: row => showNumber(row.cycles_to_beat)},
            ])),
    bounds.length > 0 && note('A speed-up is of the whole program, once transfers are paid.'),
  ];
  return {id: 'candidates', title: 'Candidates', body};
}

/**
 * @param {Run[]} runs
 * @returns {Panel[]}
 */
function mappingPanels(runs) {
  const highest = largest(runs.map(run => run.status === 'ok' ? run.speed_up ?? 0 : 0));
  return groupBy(runs, run => run.settings?.platform ?? '').map(([platform, group]) => {
    const nameOf = (/** @type {Run} */ run) => run.label.replace(platform, '').replace(/^[\s,:]+/, '') || run.label;
    const withLoading = group.filter(run => run.status === 'ok')
                            .map(run => pointOf(nameOf(run), run, run.speed_up_with_reconfiguration, showFactor));
    return {
      title: `Speed-up on ${platform}`,
      type: 'row',
      basis: 'modelled',
      y: {label: 'speed-up over the host', max: Math.ceil(1.2 * Math.max(1, highest))},
      marks: [{axis: 'y', at: 1, label: 'the host'}],
      series: [
        {
          name: 'without reconfiguration',
          points: group.map(run => pointOf(nameOf(run), run, run.speed_up, showFactor))
        },
        {name: 'with reconfiguration', points: withLoading},
      ],
    };
  });
}

/**
 * @param {Run[]} runs
 * @returns {Panel[]}
 */
function clusterPanels(runs) {
  const spread = runs.filter(run => (run.settings?.nodes ?? 1) > 1);
  if (spread.length === 0) return [];
  const alone = runs.find(run => !spread.includes(run) && run.status === 'ok')?.wall_seconds;
  /** @type {(title: string, basis: Basis, format: typeof showNumber, valueOf: (run: Run) => Figure) => Panel} */
  const panel = (title, basis, format, valueOf) => ({
    title,
    type: 'bar',
    basis,
    y: {format},
    series: groupBy(spread, run => run.settings?.protocol).map(([name, group]) => ({
                                                                 name,
                                                                 points: group.map(run => {
                                                                   const x = plural(run.settings?.nodes ?? 1, 'node');
                                                                   return run.status === 'ok' ? [x, valueOf(run)] :
                                                                                                [x, null, '✕'];
                                                                 }),
                                                               })),
  });
  const marks = alone ? [{axis: 'y', at: alone, label: 'one node'}] : [];
  return [
    {...panel('Wall time', 'measured', showSeconds, run => run.wall_seconds), marks},
    panel('Messages', 'counted', showTick, run => run.stats?.dsm?.messages),
    panel('Bytes sent', 'counted', showBytes, run => run.stats?.dsm?.bytes),
  ];
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function runsSection(exploration) {
  const {mode, runs} = exploration;
  if (!runs?.length || mode === 'candidates' && runs.every(run => run.status === 'ok')) return null;
  const compared = comparedRuns(runs);
  const best = recommendedRun(exploration);
  const ifOk = (/** @type {Run} */ run, /** @type {Figure} */ value) => run.status === 'ok' ? value : null;
  const nameOf = (/** @type {Run} */ run) =>
      run.command ? element('details', element('summary', run.label), code(run.command)) : run.label;
  const resultOf = (/** @type {Run} */ run) => run.status === 'ok' ?
      (run === best ? element('span.badge.good', 'recommended') : 'ok') :
      [element('span.badge.bad', `✕ ${statusOf(run)}`), element('small', run.detail)];
  const listOf = (/** @type {Run[]} */ listed) => table(
      listed,
      [
        {title: 'Run', cell: nameOf},
        {title: 'Result', cell: resultOf},
        {
          title: 'Speed-up',
          basis: mode === 'cluster' ? 'measured' : 'modelled',
          cell: run => showFactor(ifOk(run, run.speed_up))
        },
        {
          title: 'With reconfiguration',
          basis: 'modelled',
          cell: run => showFactor(ifOk(run, run.speed_up_with_reconfiguration))
        },
        {title: 'Time', basis: 'modelled', cell: run => showSeconds(run.stats?.hw?.modelled_seconds)},
        {title: 'Over the link', basis: 'counted', cell: run => showBytes(run.stats?.hw?.link_bytes)},
        {title: 'Messages', basis: 'counted', cell: run => showNumber(run.stats?.dsm?.messages)},
        {title: 'Sent', basis: 'counted', cell: run => showBytes(run.stats?.dsm?.bytes)},
        {title: 'Wall time', basis: 'measured', cell: run => showSeconds(run.wall_seconds)},
      ],
      run => run === best ? 'chosen' : '');
  const isFolded = (/** @type {Run} */ run) => !compared.includes(run) && run.status === 'ok' && run !== best;
  const folded = runs.filter(isFolded);
  const body = [
    mode === 'mapping' && panelGrid(mappingPanels(compared), Math.min(2, mappingPanels(compared).length)),
    mode === 'cluster' && panelGrid(clusterPanels(compared)),
    listOf(runs.filter(run => !isFolded(run))),
    folded.length > 0 &&
        element(
            'details', element('summary', `${plural(folded.length, 'more run')}, of sweeps, repeats or tracing`),
            listOf(folded)),
    mode !== 'cluster' && note('Wall time is the emulator\'s, and says nothing about a design.'),
  ];
  return {id: 'runs', title: 'Runs', body};
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function causesSection({traffic, runs}) {
  /** @type {(counted: string) => Column<Culprit>[]} */
  const amounts = counted =>
      [{title: counted, basis: 'counted', cell: row => showNumber(row.messages)},
       {title: 'Bytes', basis: 'counted', cell: row => showBytes(row.bytes)},
  ];
  const sites =
      [...traffic?.sites ?? []].sort((left, right) => Number(!left.false_sharing) - Number(!right.false_sharing));
  const parts = [
    part(
        'Allocation sites',
        longTable(
            sites,
            [
              {title: 'Allocated at', cell: row => code(row.name) || 'not recorded'},
              {title: 'Class', cell: row => code(row.class)},
              {title: 'Finding', cell: row => row.false_sharing && element('span.badge.bad', 'false sharing')},
              ...amounts('Copies'),
            ])),
    part(
        'Classes',
        longTable(traffic?.classes ?? [], [{title: 'Class', cell: row => code(row.name)}, ...amounts('Copies')])),
    part(
        'Locks',
        longTable(
            traffic?.locks ?? [],
            [
              {title: 'Class', cell: row => code(row.name)},
              {title: 'Allocated at', cell: row => code(row.site)},
              ...amounts('Hand-offs'),
            ])),
  ];
  if (!parts.some(Boolean)) return null;
  const run = runs?.[traffic?.run ?? -1];
  return {id: 'causes', title: 'Causes of traffic', body: [run && note(`Counted in the run “${run.label}”.`), parts]};
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function linksSection({links}) {
  if (!links?.length) return null;
  /** @type {Panel[]} */
  const panels =
      links.filter(link => link.estimates?.length)
          .map(link => ({
                 title: link.name,
                 type: 'bar',
                 basis: 'modelled',
                 y: {format: showSeconds},
                 series:
                     groupBy(link.estimates ?? [], estimate => estimate.protocol)
                         .map(
                             ([name, group]) =>
                                 ({name, points: group.map(({nodes, seconds}) => [plural(nodes, 'node'), seconds])})),
               }));
  const body = [
    note('The program\'s time on other links, estimated from the counted messages and bytes. Lower is better.'),
    panelGrid(panels),
    table(
        links,
        [
          {title: 'Link', cell: link => link.name},
          {title: 'Latency', cell: link => showMicros(link.latency_us)},
          {title: 'MiB/s', cell: link => showNumber(link.mib_per_second)},
          {title: 'From', cell: link => [link.assumed && element('span.badge.assumed', 'assumed'), link.source]},
          {title: 'Fastest in the model', cell: link => link.winner && figure(link.winner, 'modelled')},
          {title: 'Its time', basis: 'modelled', cell: link => showSeconds(link.seconds)},
        ]),
  ];
  return {id: 'links', title: 'Other links', body};
}

/**
 * @param {Platform[]} platforms
 * @param {Link[]} links
 * @returns {Section|null}
 */
function assumptionsSection(platforms, links) {
  const parameters = platforms.flatMap(({name, parameters}) => (parameters ?? []).map(each => ({name, ...each})));
  const assumed = groupBy(parameters.filter(parameter => parameter.assumed), parameter => parameter.key);
  const sourced = parameters.filter(parameter => !parameter.assumed);
  const assumedLinks = links.filter(link => link.assumed);
  if (parameters.length + assumedLinks.length === 0) return null;
  const body = [
    note(assumed.length + assumedLinks.length === 0 ?
             'Every parameter has a source.' :
             'Modelled figures rest on these values, which have no source. Put in your own before you rely on them.'),
    table(assumed, [
      {title: 'Assumed parameter', cell: ([key]) => code(key)},
      ...platforms.map(({name}) => /** @type {Column<typeof assumed[0]>} */ ({
        title: name,
        cell: ([, group]) => showExactly(group.find(parameter => parameter.name === name)?.value),
      })),
    ]),
    platforms.length > 1 && assumed.length > 0 && note('A dash stands for a value that has a source, or is not used.'),
    table(assumedLinks, [
      {title: 'Assumed link', cell: link => link.name},
      {title: 'Latency', cell: link => showMicros(link.latency_us)},
      {title: 'MiB/s', cell: link => showNumber(link.mib_per_second)},
    ]),
    sourced.length > 0 && element('details', element('summary', `${plural(sourced.length, 'parameter')} with a source`),
        table(sourced, [
          {title: 'Platform', cell: row => row.name},
          {title: 'Parameter', cell: row => code(row.key)},
          {title: 'Value', cell: row => showExactly(row.value)},
          {title: 'Source', cell: row => row.source},
        ])),
  ];
  return {id: 'assumptions', title: 'Assumptions', body};
}
