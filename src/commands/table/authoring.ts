export const authoringCommands = {};
