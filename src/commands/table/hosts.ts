export const hostCommands = {};
