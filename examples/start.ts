// `npm start` tells the story. `npm start -- <arguments>` runs that command where npm was called.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tellStory } from './story.js';

const bin = join(import.meta.dirname, '../bin/owl.cjs');
const args = process.argv.slice(2);

if (args.length === 0) tellStory(realpathSync(mkdtempSync(join(tmpdir(), 'owl-example-'))), [process.execPath, bin]);
else
  process.exitCode =
    spawnSync(process.execPath, [bin, ...args], { cwd: process.env.INIT_CWD, stdio: 'inherit' }).status ?? 1;
