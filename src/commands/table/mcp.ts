export const mcpCommands = {};
