import { hashArtifact } from '../../artifact/hash.js';
import type { ArtifactType } from '../../artifact/type.js';
import { OwlError } from '../../errors.js';
import type { ArtifactFacts } from '../../generated/event.js';
import { limits } from '../../limits.js';
import { suggest } from '../../nearest.js';
import { readAuthored } from '../../project/files.js';
import { slotPath } from '../../store/slot-path.js';
import type { ArtifactSlot, Step } from '../../workflow/workflow.js';
import type { Task } from './task.js';

export function slotOf({ id, workflow }: Task, key: string): ArtifactSlot {
  const slot = workflow.artifacts.get(key) ?? onlyOfType([...workflow.artifacts.values()], key);
  if (slot) return slot;
  const available = [...workflow.artifacts.keys()];
  throw new OwlError('unknown_artifact', `${id} has no artifact "${key}". ${suggest(key, available)}`, {
    fix: `owl workflow show ${workflow.id}`,
    details: { available },
  });
}

function onlyOfType(slots: ArtifactSlot[], type: string): ArtifactSlot | undefined {
  const [slot, another] = slots.filter((candidate) => candidate.type === type);
  return another ? undefined : slot;
}

export function typeOf(task: Task, key: string): ArtifactType {
  const { type } = slotOf(task, key);
  return task.pin.types[type] ?? { definition: { id: type }, template: '' };
}

export function pathOf(task: Task, key: string): string {
  return slotPath(task.session.project.roles, task.stored, slotOf(task, key));
}

export function readArtifact(task: Task, key: string): string | undefined {
  return readAuthored(pathOf(task, key), limits.artifactBytes);
}

function hashNow(task: Task, key: string): string | null {
  try {
    const text = readArtifact(task, key);
    return text === undefined ? null : hashArtifact(text);
  } catch (error) {
    // Whatever the file has become, it is not what was handed in.
    if (error instanceof OwlError) return error.code;
    throw error;
  }
}

/** The hashes of a step's outputs, to which a decision about the step is bound. */
export function outputHashes(task: Task, step: Step): Record<string, ArtifactFacts> {
  return Object.fromEntries(step.creates.map((key) => [key, { hash: hashNow(task, key) }]));
}

/** The artifacts that differ from what was last handed in. */
export function driftedArtifacts(task: Task): string[] {
  return Object.entries(task.context.artifacts).flatMap(([key, { hash }]) =>
    hashNow(task, key) === hash ? [] : [key],
  );
}
