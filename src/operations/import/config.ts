import { posix, resolve } from 'node:path';
import { validate } from '../../generated/config-validator.js';
import { configPath, CONTROL } from '../../project/config.js';
import { isWithin, portable } from '../../project/containment.js';
import { openProject, type Project } from '../../project/project.js';
import { detectTestCommand } from '../../project/test-command.js';
import { showArgv } from '../../workflow/gate.js';
import { tidyPath } from '../../workflow/path-template.js';
import type { Conversion, Remark } from './conversion.js';
import { isRubyConfig } from './detection.js';
import { readRuby } from './ruby-yaml.js';
import { setAsideUnknownKeys } from './unknown-keys.js';
import { dig, type Loose, mapOf, textOf, textsOf, unconvertible } from './values.js';

/** The settings that move from the config into the workflows. */
export interface Policy {
  timeout: number;
  approvesPlans: boolean;
}

const RUBY_TIMEOUT = 1800;

/** Ruby gave a command to the shell only if it needed one. */
function argvOf(command: unknown): string[] | undefined {
  if (Array.isArray(command)) return command.length ? command.map(String) : undefined;
  const line = textOf(command)?.trim();
  if (!line) return undefined;
  const needsShell = /[^\w@%+=:,./ -]|^\S*=|^(\.|:|cd|eval|exec|exit|export|set|source|time)( |$)/.test(line);
  return needsShell ? ['sh', '-c', line] : line.split(/ +/);
}

function rolesOf(config: Loose, root: string, remark: Remark): Loose {
  const name = textOf(dig(config, 'storage', 'active_profile')) ?? 'default';
  const profiles = mapOf(dig(config, 'storage', 'profiles'));
  const unused = Object.keys(profiles).filter((other) => other !== name);
  if (unused.length && !profiles[name])
    throw unconvertible(`The active storage profile, ${name}, is not in the config.`);
  if (unused.length) remark(`Only the active storage profile was kept, and not: ${unused.join(', ')}.`);

  const given = (role: string) => {
    const entry = dig(profiles, name, 'roles', role);
    return textOf(dig(entry, 'path') ?? entry) ?? textOf(dig(config, 'settings', 'storage', 'roles', role));
  };
  const place = (role: string, usual: string): string => {
    const template = given(role) ?? usual;
    const path = tidyPath(template)
      .replace(/^\{\{(project\.root|cwd)\}\}/, '.')
      .replace(/^\{\{owl\.control_root\}\}/, CONTROL)
      .replaceAll('{{project.id}}', () => textOf(dig(config, 'project', 'id')) ?? '');
    if (!/\{\{|^~/.test(path) && isWithin(root, resolve(root, path))) return portable(root, resolve(root, path));
    // These two hold nothing that has to be found again.
    if (role === 'index' || role === 'local_state') {
      remark(`The ${role} role lay outside the project, and is now ${usual}.`);
      return usual;
    }
    throw unconvertible(
      `The ${role} role is at ${template}, and must lie inside the project. Move the folder, and give its new path in ${configPath(root)}.`,
    );
  };
  if (place('control', CONTROL) !== CONTROL) throw unconvertible(`The control role must be ${CONTROL}.`);
  if (given('specs')) remark('There is no specs role. Its files stay where they are, and Owl does not read them.');
  const tasks = place('tasks', 'tasks');
  const defaults = {
    archive: posix.join(tasks, 'archive'),
    index: posix.join(tasks, 'index.yaml'),
    local_state: `${CONTROL}/local`,
  };
  const moved = Object.entries(defaults)
    .map(([role, usual]) => [role, place(role, usual), usual] as const)
    .flatMap(([role, path, usual]) => (path === usual ? [] : [[role, path] as const]));
  return { tasks, docs: place('docs', 'docs'), ...Object.fromEntries(moved) };
}

function testCheck(command: unknown, root: string, remark: Remark): string[] | undefined {
  const configured = argvOf(command);
  if (configured) return configured;
  const detected = detectTestCommand(root);
  remark(
    detected
      ? `There was no verification command. The test check is now \`${showArgv(detected.argv)}\`, chosen from ${detected.from}.`
      : `There was no verification command, and no step that verifies passes without one. Set it: owl config set settings.checks.test '["make","test"]'`,
  );
  return detected?.argv;
}

/** The project as it will be. A config that is converted already stays as it is. */
export function convertConfig(conversion: Conversion): { project: Project; policy: Policy; isRuby: boolean } {
  const { root } = conversion;
  const path = configPath(root);
  const file = readRuby(path);
  if (!file || !isRubyConfig(file.value))
    return { project: openProject(root), policy: { timeout: RUBY_TIMEOUT, approvesPlans: false }, isRuby: false };

  const remark = conversion.remarkOn(path);
  const { owl, storage, ...config } = file.value;
  const { verification, plan_approval, ...settings } = mapOf(config.settings);
  const test = testCheck(dig(verification, 'command'), root, remark);
  const chosen =
    textOf(dig(config, 'workflow', 'default')) ??
    textOf(readRuby(resolve(root, CONTROL, 'workflows.yaml'))?.value.default_workflow);
  const overlays = Object.entries(mapOf(config.context_overlays)).map(([step, paths]) => [step, textsOf(paths)]);
  const converted: Loose = {
    ...config,
    project: { id: textOf(dig(config, 'project', 'id')), title: textOf(dig(config, 'project', 'title')) },
    workflow: { ...mapOf(config.workflow), default: chosen ?? 'feature' },
    settings: {
      ...settings,
      storage: { backend: 'filesystem', roles: rolesOf(file.value, root, remark) },
      checks: { test },
    },
    context_overlays: overlays.length ? Object.fromEntries(overlays) : undefined,
  };
  setAsideUnknownKeys(converted, validate, remark);
  const text = file.rewritten(converted);
  conversion.writes.set(path, text);
  const policy = {
    timeout: Number(dig(verification, 'timeout_seconds')) || RUBY_TIMEOUT,
    approvesPlans: dig(plan_approval, 'required') === true,
  };
  return { project: openProject(root, text), policy, isRuby: true };
}
