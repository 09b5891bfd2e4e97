import { existsSync } from 'node:fs';
import { describeRules } from '../../artifact/type.js';
import { pathOf, slotOf, typeOf } from '../engine/artifact-files.js';
import { loadTask } from '../engine/load.js';
import { artifact, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Show an artifact's path, template and rules.",
  access: 'reads',
  input: { task, artifact },
  async run(session, input) {
    const loaded = await loadTask(session, input.task);
    const { key, type: id, optional, role } = slotOf(loaded, input.artifact);
    const type = typeOf(loaded, key);
    const path = pathOf(loaded, key);
    const { validation = {}, front_matter = {} } = type.definition;
    return {
      artifact: {
        key,
        type: id,
        task_id: loaded.id,
        path,
        exists: existsSync(path),
        optional,
        storage_role: role,
        template: type.template,
        rules: describeRules(type),
        validation,
        front_matter,
      },
    };
  },
});
