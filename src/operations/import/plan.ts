import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { portable } from '../../project/containment.js';
import { missingGitRules } from '../../project/installed.js';
import type { Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { CORE_WORKFLOWS, shipmentOf } from '../../project/shipped.js';
import { renderIndex } from '../../store/filesystem/task-index.js';
import { askGit } from '../../system/git.js';
import { showArgv } from '../../workflow/gate.js';
import { Session } from '../session.js';
import { convertConfig } from './config.js';
import { Conversion } from './conversion.js';
import { Definitions } from './definitions.js';
import { reportRubyCommands } from './prompts.js';
import { TaskWorkflows } from './task-workflow.js';
import { convertTasks, type ImportedTask } from './tasks.js';

export interface ImportPlan {
  project: Project;
  conversion: Conversion;
  converted: Definitions['converted'];
  tasks: ImportedTask[];
}

/** A session in the project as it will be once its config is converted. */
class ConvertedSession extends Session {
  constructor(
    { options }: Session,
    private readonly converted: Project,
  ) {
    super(options, false);
  }

  override get project(): Project {
    return this.converted;
  }
}

function remarkOnShipped(conversion: Conversion, converted: Definitions['converted']): void {
  const replaced = [
    ...CORE_WORKFLOWS.filter((id) => converted.workflows.includes(id)).map((id) => `workflows/${id}`),
    ...shipmentOf(CORE_WORKFLOWS)
      .types.filter((id) => converted.artifacts.includes(id))
      .map((id) => `artifacts/${id}`),
  ];
  if (replaced.length)
    conversion.remarkOn('.owl')(
      `Your prompts and templates are kept. \`owl upgrade --force\` or \`owl init --force\` would back up these and replace them with Owl's own, whose gates differ and have no approval of plans: ${replaced.join(', ')}.`,
    );
}

async function prepareForGit(conversion: Conversion, project: Project): Promise<void> {
  const { root, roles } = project;
  conversion.writes.set(roles.index, renderIndex([], []));
  for (const [path, text] of missingGitRules(project)) conversion.writes.set(path, text);
  const local = [roles.index, roles.local_state].map((path) => portable(root, path));
  if (findRepository(root) && (await askGit(root, ['--literal-pathspecs', 'ls-files', '--', ...local])))
    conversion.remarkOn('git')(
      `The index and the local state no longer belong in git. Run: git rm -r --cached --ignore-unmatch ${showArgv(local)}`,
    );
}

/** All that an import would do. It writes nothing into the project but a cache of git trees, and in a dry run not that. */
export async function planImport(session: Session, isDryRun: boolean): Promise<ImportPlan> {
  const conversion = new Conversion(session.root);
  const { project, policy, isRuby } = convertConfig(conversion);
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'owl-import-'));
  const definitions = new Definitions(conversion, project, scratch.path);
  await definitions.convert(isRuby ? policy : undefined);
  const workflows = new TaskWorkflows(definitions, policy);
  const tasks = await convertTasks(new ConvertedSession(session, project), conversion, workflows, isDryRun);
  if (isRuby) {
    reportRubyCommands(conversion, project);
    remarkOnShipped(conversion, definitions.converted);
    await prepareForGit(conversion, project);
  }
  return { project, conversion, converted: definitions.converted, tasks };
}
