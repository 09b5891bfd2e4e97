import { runOperation } from './run/run.js';

export { default as footprint } from './footprint.js';
export { default as hook } from './hook.js';
export { default as init } from './init.js';
export { default as uninstall } from './uninstall.js';
export { default as upgrade } from './upgrade.js';
export { default as addWorkflow } from './workflow-add.js';

export const run = runOperation();
export { default as validateSkill } from './skill-validate.js';
