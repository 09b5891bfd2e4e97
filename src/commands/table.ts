import { artifactCommands } from './table/artifacts.js';
import { decisionCommands } from './table/decisions.js';
import { definitionCommands } from './table/definitions.js';
import { deliveryCommands } from './table/delivery.js';
import { familyCommands } from './table/family.js';
import { setupCommands } from './table/setup.js';
import { stepCommands } from './table/steps.js';
import { taskCommands } from './table/tasks.js';
import { hostCommands } from './table/hosts.js';
import { runCommands } from './table/run.js';
import { mcpCommands } from './table/mcp.js';
import { diagramCommands } from './table/diagrams.js';
import { authoringCommands } from './table/authoring.js';
import { historyCommands } from './table/history.js';
import { editingCommands } from './table/editing.js';
import { continuityCommands } from './table/continuity.js';
import { boardCommands } from './table/board.js';
import { storeCommands } from './table/store.js';
import { skillCommands } from './table/skills.js';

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
    ...boardCommands,
    ...continuityCommands,
    ...historyCommands,
    ...authoringCommands,
    ...diagramCommands,
    ...mcpCommands,
    ...runCommands,
    ...hostCommands,
    ...skillCommands,
    ...storeCommands,
  }),
);
