import { type Host, SHARED_SKILLS } from '../host.js';

/** It has no skills or hooks, and its settings are Lua. Its prompts tell the model which skill's file to read. */
export const codecompanion: Host = {
  name: 'codecompanion',
  title: 'CodeCompanion',
  markers: [],
  skills: SHARED_SKILLS,
  commands: { project: '.codecompanion/prompts', global: '.config/codecompanion/prompts', format: 'prompt-library' },
  settings: [],
  note: 'In its setup, add the folder of Owl\'s prompts to prompt_library.markdown.dirs, and set mcp.servers.owl = { cmd = { "owl", "mcp" } }.',
};
