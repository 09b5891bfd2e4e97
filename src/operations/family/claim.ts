import { isError, OwlError } from '../../errors.js';
import { hashText } from '../../hash.js';
import { refusesClaim } from '../../machine/permissions.js';
import { availableTasks } from '../engine/choice.js';
import { isOwn, leaseHeld } from '../engine/claims.js';
import { cleanLabels } from '../engine/creation.js';
import { loadTask } from '../engine/load.js';
import { nextCard } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import { task } from '../fields.js';
import { invalid, operation } from '../operation.js';
import type { Session } from '../session.js';

const LONGEST_SECONDS = 365 * 24 * 3600;

/** The token names its task, so that a command with the token needs no other. A retry arrives at the same one. */
const tokenFor = (session: Session, id: string) => `${id}.${session.unique(`token ${id}`).toString('hex', 0, 16)}`;

async function take({ session, id }: Task, ttl_seconds: number) {
  let token = tokenFor(session, id);
  let taken_over_from: string | undefined;
  const claim = await session.store.changeClaim(id, (present) => {
    if (present && isOwn(session, present)) token = session.token ?? token;
    else if (present && present.token_hash !== hashText(token)) {
      if (present.is_live) throw leaseHeld(present);
      taken_over_from = present.by;
    }
    return { token_hash: hashText(token), by: session.stamp().by, ttl_seconds };
  });
  return { task_id: id, token, expires_at: claim?.expires_at, taken_over_from };
}

/** The task that an earlier try of this call claimed, whose token never arrived. */
async function claimedBefore(session: Session): Promise<string | undefined> {
  const claims = session.isRetry ? await session.store.claims() : [];
  return claims.find(({ task_id, token_hash }) => token_hash === hashText(tokenFor(session, task_id)))?.task_id;
}

export default operation({
  summary: 'Take a task for this agent alone. One agent working by itself needs no claim.',
  description:
    'Pass the token to later commands with --token or OWL_TOKEN. Working renews the claim, and finishing the task ends it. A claim that has run out can be taken over, with its running step.',
  access: 'works',
  input: {
    task,
    next: { type: 'boolean', about: 'Take the most important unclaimed task that has work.' },
    label: { type: 'strings', about: 'With --next: only a task with this label.' },
    ttl: { type: 'integer', min: 1, about: 'How many seconds the claim lasts without work. The default is 600.' },
  },
  async run(session, input) {
    if (input.next && input.task !== undefined) throw invalid('Give a task or --next, not both.');
    const { store, project } = session;
    const ttl = Math.min(input.ttl ?? project.config.settings.concurrency.claim_ttl_seconds, LONGEST_SECONDS);
    const labels = cleanLabels(input.label);
    const earlier = await claimedBefore(session);
    const claimed = await store.transact(async () => {
      if (!input.next || earlier) {
        const named = await loadTask(session, earlier ?? input.task);
        const refusal = refusesClaim(named.id, named.snapshot);
        if (refusal) throw named.error(refusal);
        return { task: named, claim: await take(named, ttl) };
      }
      for await (const { task: free } of availableTasks(session, labels)) {
        try {
          return { task: free, claim: await take(free, ttl) };
        } catch (error) {
          // An agent in another worktree was quicker.
          if (!isError(error, 'lease_held')) throw error;
        }
      }
      throw new OwlError('no_available_task', 'No unclaimed task has work that an agent can do.');
    });
    return { ...claimed.claim, action: await nextCard(claimed.task) };
  },
});
