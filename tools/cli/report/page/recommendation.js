// The first screen of an exploration: what to do, and how far to trust that.

/**
 * @param {Exploration} exploration
 * @param {Design} design
 * @returns {Advice}
 */
function designAdvice(exploration, design) {
  const method = exploration.methods?.find(each => [each.name, each.name + each.descriptor].includes(design.method));
  const platform = exploration.platforms?.find(each => each.name === exploration.platform);
  const loadingMillis = platform?.parameters?.find(({key}) => key === 'fpga.reconfiguration_ms')?.value;
  return {
    answers: [
      ['Where should the data live?', method && whereDataMightLive(method)],
      ['When does reconfiguration count?', whenLoadingCounts(design, loadingMillis && loadingMillis / 1e3, '')],
      ['What is assumed?', ['The kernel\'s cycles are those of its C model. ', platform && whatIsAssumed(platform)]],
    ],
    figures: [
      [
        'Method\'s share of the time', showShare(method?.time_share),
        method?.time_is_estimated ? 'estimated' : shareBasisOf(exploration)
      ],
      [`Speed-up on ${exploration.platform}`, showFactor(design.speed_up), 'modelled'],
      ['Lanes', showNumber(design.lanes), 'counted'],
      ['Share of the device', showShare(design.device_share), 'estimated'],
      ['Run that repays loading', showSeconds(design.repaid_after_seconds), 'modelled'],
    ],
  };
}

/**
 * @param {Exploration} exploration
 * @returns {Advice}
 */
function candidateAdvice(exploration) {
  const {methods, platforms, recommendation} = exploration;
  const design = exploration.designs?.find(each => each.recommended);
  if (design && recommendation?.command) return designAdvice(exploration, design);
  const best = recommendation?.command ? methods?.find(method => method.candidate) : undefined;
  // Ferry 0.1.0 names no platform, and spoke of the one with the largest bound.
  const bounds = (best ?? methods?.[0])?.bounds ?? [];
  const bound = bounds.find(each => each.platform === exploration.platform) ?? bestOf(bounds);
  const platform = platforms?.find(each => each.name === bound?.platform);
  if (!best || !bound) {
    return {
      answers: [['What is assumed?', platform && whatIsAssumed(platform)]],
      figures: [
        ['Time in I/O', showSeconds(exploration.io_seconds || null), 'measured'],
        ['Time in native libraries', showSeconds(exploration.library_seconds || null), 'measured'],
      ],
    };
  }
  const loadingMillis = platform?.parameters?.find(({key}) => key === 'fpga.reconfiguration_ms')?.value;
  return {
    answers: [
      ['Where should the data live?', whereDataMightLive(best)],
      ['When does reconfiguration count?', whenLoadingCounts(bound, loadingMillis && loadingMillis / 1e3, 'at most')],
      ['What is assumed?', ['A kernel that computes in no time. ', platform && whatIsAssumed(platform)]],
    ],
    figures: [
      [
        'Best candidate\'s share of the time', showShare(best.time_share),
        best.time_is_estimated ? 'estimated' : shareBasisOf(exploration)
      ],
      ['Calls', showNumber(best.calls), 'counted'],
      [`Speed-up on ${bound.platform}, at most`, showFactor(bound.speed_up), 'modelled'],
      ['Cycles per call to beat', showNumber(bound.cycles_to_beat), 'modelled'],
      ['Run that repays loading', showSeconds(bound.repaid_after_seconds), 'modelled'],
    ],
  };
}

/**
 * @param {Exploration} exploration
 * @returns {Advice}
 */
function mappingAdvice(exploration) {
  const runs = exploration.runs ?? [];
  const offloads = comparedRuns(runs).filter(run => run.status === 'ok' && run.stats?.hw?.kernel_calls > 0);
  const chosen = recommendedRun(exploration);
  // Where offloading loses, the run that came nearest is the one that was traced.
  const best = chosen ?? originalOf(tracedRun(exploration), runs) ?? bestOf(offloads);
  if (!best?.speed_up || !offloads.includes(best) || runs.some(run => run.status === 'mismatch')) return {};
  const {hw} = best.stats ?? {};
  const name = best.settings?.platform;
  const rivals = offloads.filter(run => run !== best && run.settings?.platform === name);
  const platform = platformOf(best.stats ?? {}, exploration.platforms?.find(each => each.name === name));
  const times = [
    modelled(showSeconds(hw.modelled_seconds)), ' instead of ',
    figure(showSeconds(hw.modelled_seconds * best.speed_up), platform.host === 'measured' ? 'measured' : 'modelled'),
    '.'
  ];
  const loading = whenLoadingCounts(best, hw.reconfiguration_seconds);
  const repayment = best.repaid_after_seconds &&
      ['Loading is repaid by a run that takes ', modelled(showSeconds(best.repaid_after_seconds)), ' or more in Java.'];
  const losesWithLoading = (best.speed_up_with_reconfiguration ?? 1) < 1;
  return {
    lead: !chosen ?
        [`Stay on the host. On ${name}, with the kernel already loaded, the program would at best take `, times] :
        losesWithLoading ?
        [
          `In a run this short, offloading pays on ${
              name} only if the kernel is already loaded. The program would then take `,
          times
        ] :
        [`Offloading pays on ${name}. With the kernel loaded, the program would take `, times],
    answers: [
      [
        chosen ? 'Where should the data live?' : 'If you offload all the same, where should the data live?',
        whereDataShouldLive(best, rivals)
      ],
      ['When does reconfiguration count?', [loading, ' ', repayment || null]],
      ['What is assumed?', whatIsAssumed(platform)],
    ],
    figures: [
      ['Speed-up over the host', showFactor(best.speed_up), 'modelled'],
      ['With reconfiguration', showFactor(best.speed_up_with_reconfiguration), 'modelled'],
      ['Time', showSeconds(hw.modelled_seconds), 'modelled'],
      ['Kernel calls', showNumber(hw.kernel_calls), 'counted'],
    ],
  };
}

/**
 * @param {Exploration} exploration
 * @returns {Advice}
 */
function clusterAdvice(exploration) {
  const run = recommendedRun(exploration);
  return {
    figures: [
      ['Speed-up over one node', showFactor(run?.speed_up), 'measured'],
      ['Wall time', showSeconds(run?.wall_seconds), 'measured'],
      ['Messages', showNumber(run?.stats?.dsm?.messages), 'counted'],
      ['Sent', showBytes(run?.stats?.dsm?.bytes), 'counted'],
    ],
  };
}

/**
 * @param {Exploration} exploration
 * @returns {Section}
 */
function recommendationSection(exploration) {
  const {summary, command} = exploration.recommendation ?? {};
  const advisers = new Map([['candidates', candidateAdvice], ['mapping', mappingAdvice], ['cluster', clusterAdvice]]);
  const advice = advisers.get(exploration.mode)?.(exploration) ?? {};
  const verdict = withCode(summary || 'The exploration makes no recommendation.');
  const body = [
    element('p.lead', advice.lead ?? verdict),
    answers(advice.answers ?? []),
    command &&
        element('pre.command', command.split(/( )/).map(word => word.startsWith('-') ? element('span', word) : word)),
    tiles(advice.figures ?? []),
    advice.lead && summary && note(verdict),
    (exploration.notes ?? []).map(text => note(withCode(text))),
  ];
  return {id: 'recommendation', title: 'Recommendation', body};
}
