import type { Pin } from '../../generated/pin.js';
import { workflowsIn } from '../../machine/replay.js';
import { isWithin } from '../../project/containment.js';
import type { Project } from '../../project/project.js';
import { cannotMove, type Parcel, PARTS } from '../../store/parcel.js';
import { slotPath } from '../../store/slot-path.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { describe, mismatchesOf } from '../history/replay.js';

/** The first thing in which two versions of a task differ. */
export function differenceOf(one: Parcel, other: Parcel): string | undefined {
  const stateOf = ({ record, events, claim }: Parcel) =>
    JSON.stringify([record, events, claim?.token_hash, claim?.by, claim?.expires_at]);
  if (stateOf(one) !== stateOf(other)) return 'its record, events or claim';
  for (const part of PARTS)
    for (const name of new Set([...one[part].keys(), ...other[part].keys()])) {
      const body = one[part].get(name);
      if (!body || !other[part].get(name)?.equals(body)) return `"${name}"`;
    }
  return undefined;
}

/** Carries the pins that tasks need, and checks each copy against its original and by replay. */
export class Verifier {
  private readonly workflows = new Map<string, Workflow>();

  /** `carry` brings a pin to the target, and returns it as it is read from there. */
  constructor(private readonly carry: (hash: string) => Promise<Pin | undefined>) {}

  async carryPins({ record, events }: Parcel): Promise<void> {
    const hashes = [record.workflow, ...workflowsIn(events)].map(({ hash }) => hash);
    for (const hash of [...hashes, ...(record.former_workflows ?? [])]) {
      if (this.workflows.has(hash)) continue;
      const pin = await this.carry(hash);
      if (!pin)
        throw cannotMove(
          `A pinned workflow of ${record.id}, ${hash}, is missing or was edited.`,
          `Restore .owl/machines/${hash}.json from git, or run: owl doctor --fix`,
          { task_id: record.id },
        );
      this.workflows.set(hash, buildWorkflow(pin.definition));
    }
  }

  /** The paths of a task's artifacts that lie outside its folder, by their keys. Its pins must have been carried. */
  outsidePaths({ roles }: Project, { record }: Parcel, folder: string): Map<string, string> {
    const slots = [...(this.workflows.get(record.workflow.hash)?.artifacts.values() ?? [])];
    const paths = slots
      .filter(({ key }) => record.snapshot.context.artifacts[key])
      .map((slot) => [slot.key, slotPath(roles, { record, folder }, slot)] as const);
    return new Map(paths.filter(([, path]) => !isWithin(folder, path)));
  }

  check(original: Parcel, copy: Parcel | undefined): void {
    const { id } = original.record;
    const difference = copy ? differenceOf(original, copy) : 'everything';
    if (!copy || difference)
      throw cannotMove(
        `The copy of ${id} differs from the original in ${difference ?? ''}.`,
        'Look for names that this file system cannot tell apart, then run the command again.',
        { task_id: id },
      );
    const mismatches = mismatchesOf({ id, events: copy.events, workflows: this.workflows, stored: copy.record });
    if (mismatches.length > 0)
      throw cannotMove(`In ${id}, ${describe(mismatches)}.`, `See what is wrong with: owl replay ${id} --verify`, {
        task_id: id,
      });
  }
}
