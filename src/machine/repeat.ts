import { vouchesForCode, type Workflow } from '../workflow/workflow.js';
import { recordOf, sameWork, type Snapshot, type TaskEvent, workFound } from './state.js';

/** Whether what an event asks for already holds, so that the command succeeds and changes nothing. */
export function alreadyHolds(workflow: Workflow, { value, context }: Snapshot, event: TaskEvent): boolean {
  if (event.type === 'task.abandoned') return value.task === 'abandoned';
  if (event.type === 'task.reopened') return value.task === 'open';
  if (event.type === 'task.archived') return context.archived_at !== undefined;
  if (event.type === 'task.promoted') return context.promoted !== undefined;
  const step = 'step' in event ? workflow.steps.get(event.step) : undefined;
  if (!step) return false;
  const status = value.steps[step.id];
  const record = recordOf(context, step.id);
  if (context.abandoned && status !== 'done') return false;
  const handedIn = status === 'judging' || status === 'awaiting_approval' || status === 'acting';
  const atWork = status === 'ready' || status === 'running';
  const hasEvidence = (result: string) => Object.values(record.evidence ?? {}).some((entry) => entry.result === result);
  switch (event.type) {
    case 'step.started':
      return (
        status === 'running' &&
        !event.arrival &&
        !event.without_code &&
        (event.variant === undefined || event.variant === (record.variant ?? step.default_variant))
      );
    case 'step.submitted': {
      const sameCommit = JSON.stringify(event.commit) === JSON.stringify(record.commit);
      return (
        status === 'done' || (handedIn && sameCommit && sameWork(record.work, workFound(event), vouchesForCode(step)))
      );
    }
    case 'step.accepted':
      return (
        (status === 'done' || handedIn) &&
        !event.checks &&
        sameWork(record.work, workFound(event), handedIn && vouchesForCode(step))
      );
    case 'step.approved':
      return record.evidence?.[event.gate]?.result === 'approved';
    case 'step.judged':
      if (record.doubt) return record.doubt.verdict === event.verdict && event.confidence === 'low';
      if (event.verdict === 'pass')
        return record.evidence?.[event.gate] !== undefined && step.gates[event.gate]?.kind === 'judge';
      return !handedIn && record.failure?.kind === 'judge' && record.streak?.signature === event.signature;
    case 'step.rejected':
      return !handedIn && record.failure?.kind === 'rejected' && record.failure.message === event.reason;
    case 'step.waived':
      // A repeated excuse for the scope must not go on to waive a gate.
      if (record.excused === event.reason && record.baseline?.hash === event.tree?.hash) return true;
      return (status === 'done' || (handedIn && event.gate === undefined)) && hasEvidence('waived');
    case 'step.retried':
      return (atWork || status === 'pending') && !record.attempts && !event.checks;
    case 'step.skipped':
      return status === 'skipped';
    case 'step.reopened':
      return atWork || (status === 'pending' && record.begun === true);
    case 'step.acted':
      return status === 'done';
    default:
      return false;
  }
}
