// What the manual promises of a done step, worked out from the log alone. It shares no code with the machine.
const is = (event, ...names) => names.some((name) => event.type === `step.${name}`);
const workIn = (event) => `${event.tree.hash} ${event.artifacts[event.step].hash}`;

function ranRight(gate, run) {
  return run?.ending === 'exited' && (run.exit_code === 0) === (gate.expect === 'pass');
}

/** Says why a step has no right to be done, if it has none. `wasDone` tells that of a step when an event came. */
export function objectionTo(step, log, wasDone) {
  const own = (event) => event.step === step.id;
  const at = log.findLastIndex((event) => own(event) && is(event, 'submitted', 'accepted'));
  const handIn = log[at];
  if (!handIn) return 'it was never handed in';
  if (handIn.artifacts[step.id].invalid || handIn.outside.length) return 'its work was not admissible';
  if (handIn.drifted.some((key) => step.ancestors.includes(key) && wasDone(key, at)))
    return 'it built on an edited artifact';

  const voids = (event) =>
    (is(event, 'reopened') && own(event)) ||
    (is(event, 'reopened', 'submitted') && step.ancestors.includes(event.step));
  const voided = log.findLastIndex(voids);
  if (voided > at) return 'it, or what it builds on, was redone since';
  const after = log.slice(at + 1).filter(own);
  if (
    after.some((event) => is(event, 'failed', 'rejected') || (event.verdict === 'fail' && event.confidence !== 'low'))
  )
    return 'it failed since';
  const sameWork = (event) => own(event) && event.artifacts && workIn(event) === workIn(handIn);
  if (step.action && !after.some((event) => is(event, 'acted') && sameWork(event)))
    return 'its action was not carried out';

  const since = log.slice(voided + 1);
  const holds = (gate, position) => {
    const answers = since.filter((event) => sameWork(event) && event.gate === position);
    if (answers.some((event) => is(event, 'waived', 'approved'))) return true;
    if (gate.kind === 'judge')
      return answers.some(({ verdict, confidence }) => verdict === 'pass' && confidence !== 'low');
    // A person who settles a doubtful verdict is shown the step's own question with it.
    if (gate.kind === 'approve' && since.some((event) => sameWork(event) && is(event, 'approved'))) return true;
    if (gate.kind === 'approve') return is(handIn, 'accepted') && step.action !== 'commit';
    if (gate.kind === 'artifact') {
      const { hash, fields } = handIn.artifacts[step.id];
      const before = log.slice(0, voided + 1).findLast((event) => own(event) && is(event, 'submitted', 'accepted'));
      const rewritten = since.some(
        (event) => own(event) && event.artifacts?.[step.id].hash !== before?.artifacts[step.id].hash,
      );
      return fields.verdict === 'good' && (hash !== before?.artifacts[step.id].hash || rewritten);
    }
    if (ranRight(gate, handIn.commands[position])) return true;
    // A person who takes an edit to a finished red step is not asked for a second failure.
    if (gate.expect === 'fail' && is(handIn, 'accepted'))
      return since.some((event) => own(event) && (ranRight(gate, event.commands?.[position]) || is(event, 'waived')));
    if (!gate.repeats) return false;
    const sources = gate.repeats.filter((source) => wasDone(source.step, at));
    const passedHere = (event) =>
      event.tree?.hash === handIn.tree.hash &&
      gate.repeats.some(
        (source) =>
          source.step === event.step &&
          (ranRight(gate, event.commands?.[source.gate]) || (is(event, 'waived') && event.gate === source.gate)),
      );
    return sources.length === 0 || log.some(passedHere);
  };
  const missing = step.gates.findIndex((gate, position) => !holds(gate, position));
  return missing < 0 ? undefined : `gate ${missing} has no evidence`;
}
