import { operation } from '../operations/operation.js';
import { dry_run, scope } from './fields.js';
import { outcomeOf } from './install/apply.js';
import { applyHome, planHome } from './install/home.js';
import { install } from './install/install.js';

export default operation({
  summary: 'Bring the skills, commands, hooks, workflows and artifact types that Owl installed up to this version.',
  description:
    'A file or entry that you edited is kept and reported. Open tasks keep the workflows that they began with.',
  access: 'writes',
  input: { force: { type: 'boolean', about: 'Also replace what you edited, after backing it up.' }, dry_run, scope },
  async run(session, { scope, ...input }) {
    if (scope === 'global') {
      const home = planHome(session, input.force, (present) => present);
      if (!input.dry_run) applyHome(home);
      return { ...outcomeOf([home], input.dry_run), notes: [] };
    }
    const { check, in_git, ...outcome } = await install(session, session.root, {
      ...input,
      choose: (present = []) => present,
    });
    return outcome;
  },
});
