import { artifactCommands } from './table/artifacts.js';
import { continuityCommands } from './table/continuity.js';
import { decisionCommands } from './table/decisions.js';
import { definitionCommands } from './table/definitions.js';
import { deliveryCommands } from './table/delivery.js';
import { editingCommands } from './table/editing.js';
import { familyCommands } from './table/family.js';
import { historyCommands } from './table/history.js';
import { hostCommands } from './table/hosts.js';
import { runCommands } from './table/run.js';
import { setupCommands } from './table/setup.js';
import { stepCommands } from './table/steps.js';
import { storeCommands } from './table/store.js';
import { taskCommands } from './table/tasks.js';

/** Every command, by its words. */
export const table = new Map(
  Object.entries({
    ...setupCommands,
    ...taskCommands,
    ...stepCommands,
    ...decisionCommands,
    ...artifactCommands,
    ...deliveryCommands,
    ...familyCommands,
    ...definitionCommands,
    ...editingCommands,
    ...continuityCommands,
    ...historyCommands,
    ...runCommands,
    ...hostCommands,
    ...storeCommands,
  }),
);
