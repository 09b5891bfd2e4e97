import { attempt, OwlError } from '../../errors.js';
import { configPath } from '../../project/config.js';
import { withValue } from '../../project/documents.js';
import { missingGitRules } from '../../project/installed.js';
import { openProject, readConfigText } from '../../project/project.js';
import { Checkout } from '../../store/filesystem/checkout.js';
import type { Problem } from '../../workflow/problem.js';
import { parseYaml } from '../../workflow/yaml.js';
import { invalid, operation, requirePerson } from '../operation.js';
import { checkConfigReferences, keyPath, valueAt } from './config-keys.js';
import { refuseHidingTasks, refuseTakingOver, withKey } from './role-changes.js';

/** What a typed value may mean. The first that the key accepts is taken. */
function readingsOf(key: string, value: string): unknown[] {
  if (/^\s*[[{]/.test(value)) {
    const { value: parsed, problems } = parseYaml(value, { wordsAsWritten: true });
    if (problems[0])
      throw invalid(
        `The value is not a well-formed list or map: ${problems[0].message}`,
        `Write it as JSON in single quotes, as in '["a","b"]'.`,
      );
    return [parsed];
  }
  if (value === 'null') return [null];
  if (key.startsWith('settings.checks.')) {
    if (/["'`$&|;<>*\\]|^\s*\w+=/.test(value)) {
      throw invalid(
        'A check runs without a shell, so its quotes, variables and operators would have no effect.',
        `Give the argv as JSON, as in '["sh","-c","make && make test"]'.`,
      );
    }
    return [value.split(/\s+/).filter(Boolean)];
  }
  const scalar = /^(true|false|-?\d+(\.\d+)?)$/.test(value) ? [parseYaml(value).value] : [];
  return [
    ...scalar,
    value,
    value
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

export default operation({
  summary: 'Change a setting. It is checked before it is written, and comments are kept.',
  access: 'writes',
  input: {
    key: { type: 'string', required: true, about: 'A dotted key, such as settings.checks.test.' },
    value: {
      type: 'string',
      required: true,
      about: 'Text, a number, true or false, or a JSON list. null removes the setting.',
    },
  },
  async run(session, { key, value }) {
    // The settings hold the checks that an agent must pass.
    requirePerson(session);
    const { root } = session;
    const path = keyPath(key);
    const file = configPath(root);
    const before = attempt(() => openProject(root));
    // A config that is invalid cannot say where the lock is, and setting a key may be what mends it.
    return new Checkout(before instanceof OwlError ? openProject(root, '') : before).change(async (write) => {
      const present = readConfigText(root);
      const tries = readingsOf(key, value)
        .map((reading) => withValue(present, file, path, reading))
        .map((text) => attempt(() => ({ text, after: openProject(root, text) })));
      const chosen = tries.find((result) => !(result instanceof OwlError)) ?? tries[0];
      if (!chosen || chosen instanceof OwlError) {
        const [problem] = (chosen?.details.errors ?? []) as Problem[];
        if (chosen && (!problem || before instanceof OwlError)) throw chosen;
        throw new OwlError('config_invalid', `${key} was not set. ${problem?.message ?? ''}`, {
          fix: 'owl config show',
          details: { key, errors: [problem] },
        });
      }
      const { text, after } = chosen;
      const dangling = [...checkConfigReferences(after)].find((finding) =>
        `${finding.path.join('.')}.`.startsWith(`${key}.`),
      );
      if (dangling)
        throw new OwlError('config_invalid', `${key} was not set. ${dangling.message}`, {
          fix: `Name one that exists.${dangling.code === 'unknown_workflow' ? ' To install one that Owl ships: owl workflow add <id>' : ''}`,
          details: { key },
        });
      if (!(before instanceof OwlError)) await refuseHidingTasks(session, after, key);
      refuseTakingOver(after, before instanceof OwlError ? undefined : before);
      const isNewcomer =
        key.startsWith('settings.storage') &&
        !(before instanceof OwlError) &&
        before.config.settings.storage.backend === 'filesystem';
      write(file, isNewcomer ? withKey(after, text) : text);
      if (key.startsWith('settings.storage')) for (const [rules, lines] of missingGitRules(after)) write(rules, lines);
      return { key, value: valueAt(after.config, path) ?? null };
    });
  },
});
