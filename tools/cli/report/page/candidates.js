// The section that shows which methods could go on a kernel, and what that could gain.

const MOST_CHARTED_METHODS = 8;

/**
 * @param {Exploration} exploration
 * @returns {Basis}
 */
const shareBasisOf = exploration => exploration.time_basis === 'measured' ? 'measured' : 'modelled';

/** @param {Design[]} designs */
function designsPart(designs) {
  const outcomeOf = (/** @type {Design} */ design) => design.refusal ? withCode(design.refusal) : [
    design.recommended && element('span.badge.good', 'recommended'),
    design.verified_calls ? ` RTL verified in ${plural(design.verified_calls, 'call')}` : '',
  ];
  const byLanes = [...designs].sort((a, b) => a.method.localeCompare(b.method) || (a.lanes ?? 0) - (b.lanes ?? 0));
  return part('What generated kernels gain', longTable(byLanes, [
                {title: 'Method', cell: design => code(design.method)},
                {title: 'Lanes', basis: 'counted', cell: design => showNumber(design.lanes)},
                {title: 'Share of the device', basis: 'estimated', cell: design => showShare(design.device_share)},
                {
                  title: 'Speed-up',
                  basis: 'modelled',
                  cell: design => (design.is_extrapolated ? '≈\u202f' : '') + showFactor(design.speed_up)
                },
                {title: 'Repaid after', basis: 'modelled', cell: design => showSeconds(design.repaid_after_seconds)},
                {title: 'Outcome', cell: outcomeOf},
              ]));
}

/**
 * @param {Exploration} exploration
 * @returns {Section|null}
 */
function candidatesSection(exploration) {
  const {methods} = exploration;
  if (!methods?.length) return null;
  const isOverloaded = (/** @type {Method} */ method) => methods.some(m => m !== method && m.name === method.name);
  const nameOf = (/** @type {Method} */ method) => method.name + (isOverloaded(method) ? method.descriptor ?? '' : '');
  const charted = methods.slice(0, MOST_CHARTED_METHODS);
  /** @type {Panel} */
  const shares = {
    title: 'Share of the program\'s time',
    type: 'row',
    basis: shareBasisOf(exploration),
    y: {format: showShare, max: largest(charted.map(method => method.time_share ?? 0)) > 0.8 ? 1 : undefined},
    series: [
      {name: 'with what it calls', points: charted.map(method => [nameOf(method), method.time_share])},
      {name: 'by itself', points: charted.map(method => [nameOf(method), method.self_share])},
    ],
  };
  const bounds = methods.filter(method => method.candidate)
                     .flatMap(method => (method.bounds ?? []).map(bound => ({method, ...bound})));
  const verdictOf = (/** @type {Method} */ method) => method.candidate ?
      element('span.badge.good', 'candidate') :
      !method.obstacles?.length ?
      method.verdict :
      method.obstacles.map(
          obstacle => element('div.obstacle', element('span.badge', obstacle), method.reasons?.[obstacle]));
  const rewriteOf = (/** @type {Method} */ {rewrite}) => rewrite &&
      element('div.obstacle', element('span.badge.good', 'rewrite'), `${rewrite.place}: `,
              withCode(rewrite.advice ?? ''));
  const body = [
    panelGrid([shares]),
    part(
        'Methods',
        longTable(
            methods,
            [
              {title: 'Method', cell: method => code(nameOf(method))},
              {
                title: 'Time',
                basis: shareBasisOf(exploration),
                cell: method => (method.time_is_estimated ? '≈\u202f' : '') + showShare(method.time_share)
              },
              {title: 'Calls', basis: 'counted', cell: method => showNumber(method.calls)},
              {title: 'Reaches', basis: 'estimated', cell: method => showBytes(method.bytes_reached)},
              {title: 'Re-reads', basis: 'estimated', cell: method => showBytes(method.bytes_reread)},
              {title: 'Writes', basis: 'estimated', cell: method => showBytes(method.bytes_written)},
              {title: 'New', basis: 'estimated', cell: method => showBytes(method.bytes_new)},
              {title: 'Fit for hardware, or what rules it out', cell: method => [verdictOf(method), rewriteOf(method)]},
            ])),
    note(
        'Bytes are for one call, and are estimated from the beginnings of a few calls. If a long call keeps coming ' +
        'back to one part of a large array, it may reach far fewer than are shown. The new bytes have changed since ' +
        'an earlier call, and so must cross the link again.'),
    part(
        'What a kernel could gain',
        longTable(
            bounds,
            [
              {title: 'Method', cell: row => code(nameOf(row.method))},
              {title: 'Platform', cell: row => row.platform},
              {title: 'Speed-up, at most', basis: 'modelled', cell: row => showFactor(row.speed_up)},
              {
                title: 'With reconfiguration',
                basis: 'modelled',
                cell: row => showFactor(row.speed_up_with_reconfiguration)
              },
              {title: 'Repaid after', basis: 'modelled', cell: row => showSeconds(row.repaid_after_seconds)},
              {title: 'Cycles per call to beat', basis: 'modelled', cell: row => showNumber(row.cycles_to_beat)},
            ])),
    bounds.length > 0 &&
        note(
            'A speed-up is of the whole program over the platform\'s own host, once transfers are paid. Loading the ' +
            'kernel is repaid by a run that takes at least the given time in Java.'),
    designsPart(exploration.designs ?? []),
  ];
  return {id: 'candidates', title: 'Candidates', body};
}
