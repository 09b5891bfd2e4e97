#!/usr/bin/env node
// Starts the bundled CLI from V8's code cache. A cache that is missing, stale or unwritable only costs time.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

const dist = path.join(__dirname, '..', 'dist');
/** @type {{ build: string, commands: string[], everyday: string[] }} */
const { build, commands, everyday } = JSON.parse(fs.readFileSync(path.join(dist, 'cli.json'), 'utf8'));
const argv = process.argv.slice(2);
const named = commands.find((words) => words.split('.').every((word, position) => word === argv[position]));
const command = named && !argv.includes('--help') && !argv.includes('-h') ? named : 'other';
const bundle = process.env.OWL_DATABASE_URL ? 'postgres' : everyday.includes(command) ? command : 'all';
const filename = path.join(dist, `cli.${bundle}.cjs`);
// The scripts are ASCII.
const source = fs.readFileSync(filename, 'latin1');

const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
const home = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && path.join(HOME, '.cache'));
const cache =
  home && path.isAbsolute(home)
    ? path.join(home, 'owl', `${build}-${process.version}-${process.arch}`, `${bundle}-${command}`)
    : undefined;

/** The cache is code, so only a file that nobody else can write is used. @param {string} file */
function readCache(file) {
  const handle = fs.openSync(file, 'r');
  try {
    const { uid, mode } = fs.fstatSync(handle);
    return !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0) ? fs.readFileSync(handle) : undefined;
  } finally {
    fs.closeSync(handle);
  }
}

/** @param {string} file */
function writeCache(file) {
  const folder = path.dirname(file);
  if (fs.mkdirSync(folder, { recursive: true, mode: 0o700 })) {
    const builds = fs.readdirSync(path.dirname(folder)).map((name) => path.join(folder, '..', name));
    for (const old of builds.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs).slice(3))
      fs.rmSync(old, { recursive: true });
  }
  fs.writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
  fs.renameSync(`${file}.${process.pid}`, file);
}

/** @template T @param {(file: string) => T} use */
function withCache(use) {
  try {
    return cache === undefined ? undefined : use(cache);
  } catch {
    return undefined;
  }
}

const cachedData = withCache(readCache);
const script = new vm.Script(source, { filename, cachedData });
// Taken at the end, the cache holds the functions that this command uses.
if (!cachedData || script.cachedDataRejected) process.once('exit', (code) => code === 0 && withCache(writeCache));
script.runInThisContext()(require, filename).main(argv);
