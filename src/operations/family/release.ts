import { isOthers, leaseHeld } from '../engine/claims.js';
import { resolveId } from '../engine/current.js';
import { task } from '../fields.js';
import { operation, requirePerson } from '../operation.js';

export default operation({
  summary: 'Give up the claim on a task.',
  access: 'works',
  input: {
    task,
    force: { type: 'boolean', about: "End another agent's claim, without its token. This is for a person." },
  },
  async run(session, input) {
    if (input.force) requirePerson(session);
    const id = await resolveId(session, input.task);
    let released = false as boolean;
    await session.store.changeClaim(id, (present) => {
      released = present !== undefined;
      if (!input.force && present && isOthers(session, present)) throw leaseHeld(present);
      return undefined;
    });
    return { task_id: id, released };
  },
});
