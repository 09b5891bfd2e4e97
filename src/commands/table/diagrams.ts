export const diagramCommands = {};
