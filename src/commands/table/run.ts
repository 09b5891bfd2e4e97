export const runCommands = {};
