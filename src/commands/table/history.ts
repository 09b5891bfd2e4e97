export const historyCommands = {};
