export const continuityCommands = {};
