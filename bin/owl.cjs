#!/usr/bin/env node
// Starts the bundled CLI from V8's code cache. A cache that is missing, stale or unwritable only costs time.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

// A version manager may give a project an older Node than the one that installed Owl.
if (parseInt(process.versions.node) < 26) {
  console.error(`Owl needs Node 26 or later, and ${process.execPath} is ${process.version}.`);
  process.exit(3);
}

/** `path.join` tidies too, for which V8 would start its optimising compiler. @param {string[]} parts */
const join = (...parts) => parts.join(path.sep);

const dist = join(path.dirname(__dirname), 'dist');
/** @type {{ build: string, commands: string[], everyday: string[] }} */
const { build, commands, everyday } = JSON.parse(fs.readFileSync(join(dist, 'cli.json'), 'utf8'));
const { OWL_DATABASE_URL, OWL_WARM_UP, XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
const home = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
const caches = home && path.isAbsolute(home) ? join(home, 'owl') : undefined;
const kind = `${build}-${process.version}-${process.arch}`;

/** The build leaves caches for its own Node. One of the user's is code too, so nobody else may be able to write it. @param {string} name */
function readCache(name) {
  const own = caches && join(caches, kind, name);
  const stats = own ? fs.statSync(own, { throwIfNoEntry: false }) : undefined;
  const isSafe = stats && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o022) === 0));
  return fs.readFileSync(own && isSafe ? own : join(dist, 'cache', kind, name));
}

/** @param {string} name @param {vm.Script} script */
function writeCache(name, script) {
  if (!caches) return;
  if (fs.mkdirSync(join(caches, kind), { recursive: true, mode: 0o700 })) {
    const kinds = fs.readdirSync(caches).map((other) => join(caches, other));
    for (const old of kinds.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs).slice(3))
      fs.rmSync(old, { recursive: true });
  }
  const file = join(caches, kind, name);
  fs.writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
  fs.renameSync(`${file}.${process.pid}`, file);
}

/** @template T @param {() => T} use */
function ifPossible(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Each module in a script asks for the parts of Node that it uses. @type {Record<string, unknown>} */
const required = {};
const requireOnce = Object.assign((/** @type {string} */ id) => (required[id] ??= require(id)), require);

/** Runs one of the scripts, which are ASCII. @param {string} bundle @param {string} name Its cache's. */
function load(bundle, name = bundle) {
  const filename = join(dist, `cli.${bundle}.cjs`);
  const cachedData = ifPossible(() => readCache(name));
  const script = new vm.Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
  // Taken at the end, the cache holds the functions that this command uses.
  if (!cachedData || script.cachedDataRejected || OWL_WARM_UP)
    process.once('exit', (code) => code === 0 && ifPossible(() => writeCache(name, script)));
  return script.runInThisContext()(requireOnce, filename, load);
}

// With nothing left to do, Node would still take its heap apart.
process.once('beforeExit', () => process.exit());

const argv = process.argv.slice(2);
const named = commands.find((words) => words.split('.').every((word, position) => word === argv[position]));
const command = named && !argv.includes('--help') && !argv.includes('-h') ? named : 'other';
const bundle = OWL_DATABASE_URL ? 'postgres' : everyday.includes(command) ? command : 'all';
load(bundle, bundle === command ? bundle : `${bundle}-${command}`).main(argv);
