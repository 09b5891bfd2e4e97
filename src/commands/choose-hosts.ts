import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isCancel, multiselect } from '@clack/prompts';
import { hosts } from '../hosts/hosts.js';
import { rootFor } from '../hosts/init.js';
import { invalid } from '../operations/operation.js';
import { openProject } from '../project/project.js';

/** Asks which hosts to install for, unless the project remembers. Those whose folders are there come ticked. */
export async function chooseHosts(options: { root: string | undefined }): Promise<string[] | undefined> {
  const root = rootFor(process.cwd(), options.root);
  if (openProject(root).config.settings.agent_targets) return undefined;
  const found = hosts.map(({ name }) => name).filter((name) => existsSync(join(root, `.${name}`)));
  const chosen = await multiselect({
    message: 'Which agents will work in this project?',
    options: hosts.map(({ name, title }) => ({ value: name, label: title })),
    initialValues: found.length ? found : ['claude'],
    required: false,
  });
  if (isCancel(chosen)) throw invalid('No host was chosen, and nothing was changed.', 'owl init --agent <host>');
  return chosen;
}
