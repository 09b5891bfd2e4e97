// What the bundle does to its dependencies so that the CLI starts quickly.
import { readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

function replacing(name: string, filter: RegExp, contents: (source: string) => string): Plugin {
  return {
    name,
    setup: (build) => build.onLoad({ filter }, ({ path }) => ({ contents: contents(readFileSync(path, 'utf8')) })),
  };
}

/**
 * Packages that most calls never use are scripts of their own, which are read on first use. The shipped front-matter
 * schemas are compiled by the build, the config is remembered once parsed, and few titles hold an entity.
 */
export const PARTS = ['ajv', 'yaml', 'entities'];

export const lazyParts = (parts: string[]): Plugin => ({
  name: 'lazy-parts',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${parts.join('|')})$`) }, ({ path }) => ({ path, namespace: 'part' }));
    // An import copies a module's own keys, and keeps its prototype.
    build.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `let part;
        module.exports = Object.create(new Proxy({}, { get: (_, name) => (part ??= __load('${path}'))[name] }));`,
    }));
  },
});

/** The modules that `lazyOclif` has left out, by their paths from the project's root. */
export const oclifRest = new Set<string>();

/** oclif's parser imports all of oclif's help and colours for the sake of its error messages. This loads them on first use. */
export const lazyOclif: Plugin = {
  name: 'lazy-oclif',
  setup(build) {
    const parser = /@oclif[\\/]core[\\/]lib[\\/](parser[\\/]\w+|flags|errors[\\/]errors[\\/]cli)\.js$/;
    build.onResolve({ filter: /./ }, async ({ path, importer, resolveDir, namespace }) => {
      if (namespace !== 'file' || !parser.test(importer)) return undefined;
      // The parser's error classes extend CLIError as they load.
      if (path === '../errors')
        return build.resolve('./errors/cli.js', { kind: 'require-call', resolveDir: join(resolveDir, '../errors') });
      if (/^\.\/(parse|validate|errors)$|\/util$/.test(path) && !importer.endsWith('flags.js')) return undefined;
      const found = await build.resolve(path, { kind: 'require-call', resolveDir });
      return { path: found.external ? path : `./${relative('.', found.path)}`, namespace: 'lazy' };
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      oclifRest.add(path);
      const contents = `module.exports = new Proxy({}, { get(_, key) {
        if (key === '__esModule') return true;
        const loaded = (globalThis.__oclifRest ??= __load('oclif'))[${JSON.stringify(path)}]();
        return key === 'default' && !loaded.__esModule ? loaded : loaded[key];
      } });`;
      return { contents };
    });
  },
};

export const patches: Plugin[] = [
  // Asked for as a module, `process` has Node evaluate all its lazy properties.
  {
    name: 'global-process',
    setup(build) {
      build.onResolve({ filter: /^(node:)?process$/ }, () => ({ path: 'process', namespace: 'global' }));
      build.onLoad({ filter: /./, namespace: 'global' }, () => ({ contents: 'module.exports = process;' }));
    },
  },
  {
    name: 'quick-path',
    setup(build) {
      const path = resolve('scripts/quick-path.ts');
      build.onResolve({ filter: /^node:path$/ }, ({ importer }) =>
        importer.startsWith(resolve('src')) ? { path } : undefined,
      );
    },
  },
  // Its build for browsers is the same code as modules, which can be merged into one scope.
  {
    name: 'yaml-as-modules',
    setup: (build) =>
      build.onResolve({ filter: /^yaml$/ }, () => ({
        path: resolve('node_modules/yaml/browser/index.js'),
        sideEffects: false,
      })),
  },
  // Owl gives gray-matter the `yaml` package as its engine, so its own is dead weight.
  replacing(
    'no-js-yaml',
    /node_modules[\\/]js-yaml[\\/]index\.js$/,
    () => 'exports.safeLoad = exports.safeDump = () => { throw new Error("js-yaml is not bundled"); };',
  ),
  // Owl turns no bare address into a link.
  replacing('no-linkify', /linkify-it[\\/]build[\\/]index\.mjs$/, () => 'export class LinkifyIt {}'),
  // The package's own loader takes 7 ms to find this file, which the build has copied.
  replacing(
    'native-lock',
    /fs-native-extensions[\\/]binding\.js$/,
    () =>
      `process.dlopen(module, require('node:path').join(__filename, '../native', process.platform + '-' + process.arch + '.node'));`,
  ),
];
