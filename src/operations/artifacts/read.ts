import { OwlError } from '../../errors.js';
import { pathOf, readArtifact, slotOf } from '../engine/artifact-files.js';
import { loadTask } from '../engine/load.js';
import { artifact, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Print an artifact, of a live or an archived task.',
  access: 'reads',
  input: { task, artifact },
  async run(session, input) {
    const loaded = await loadTask(session, input.task);
    const { key } = slotOf(loaded, input.artifact);
    const [path, body] = [pathOf(loaded, key), readArtifact(loaded, key)];
    if (body === undefined)
      throw new OwlError('artifact_missing', `${path} has not been written.`, {
        fix: `owl artifact write ${loaded.id} ${key} --body -`,
      });
    return { task_id: loaded.id, key, path, body };
  },
});
