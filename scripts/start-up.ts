// What the bundle does to its dependencies so that the CLI starts quickly.
import type { Plugin } from 'esbuild';
import { join, relative, resolve } from 'node:path';

function replacing(name: string, filter: RegExp, contents: string): Plugin {
  return { name, setup: (build) => build.onLoad({ filter }, () => ({ contents, loader: 'js' })) };
}

/** oclif's parser imports all of oclif's help and colours for the sake of its error messages. This loads them on first use. */
const lazyOclif: Plugin = {
  name: 'lazy-oclif',
  setup(build) {
    const parser = /@oclif[\\/]core[\\/]lib[\\/](parser[\\/]\w+|flags|errors[\\/]errors[\\/]cli)\.js$/;
    build.onResolve({ filter: /./ }, ({ path, importer, resolveDir, namespace }) => {
      if (namespace !== 'file' || !parser.test(importer)) return undefined;
      // The parser's error classes extend CLIError as they load.
      if (path === '../errors')
        return build.resolve('./errors/cli.js', { kind: 'require-call', resolveDir: join(resolveDir, '../errors') });
      return /^\.\/(parse|validate|errors)$|\/util$/.test(path) && !importer.endsWith('flags.js')
        ? undefined
        : { path: `${relative('.', resolveDir)}|${path}`, namespace: 'lazy' };
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      const [folder = '', name] = path.split('|');
      const contents = `module.exports = new Proxy({}, { get(_, key) {
        if (key === '__esModule') return true;
        const loaded = require(${JSON.stringify(name)});
        return key === 'default' && !loaded.__esModule ? loaded : loaded[key];
      } });`;
      return { contents, resolveDir: resolve(folder) };
    });
  },
};

/** The shipped front-matter schemas are compiled by the build, so most commands never construct ajv. */
const lazyAjv: Plugin = {
  name: 'lazy-ajv',
  setup(build) {
    build.onResolve({ filter: /^ajv$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'lazy-ajv' }));
    const contents = `Object.defineProperty(exports, 'Ajv', { enumerable: true, get: () => require('ajv').Ajv });`;
    build.onLoad({ filter: /./, namespace: 'lazy-ajv' }, () => ({ contents, resolveDir: resolve('.') }));
  },
};

/** markdown-it's table of HTML entities is unpacked as it loads, and only a title with an entity in it needs it. */
const lazyEntities: Plugin = {
  name: 'lazy-entities',
  setup(build) {
    build.onResolve({ filter: /^entities$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'lazy-entities' }));
    const contents = `export const decodeHTMLStrict = (text) => require('entities').decodeHTMLStrict(text);`;
    const resolveDir = resolve('node_modules/markdown-it');
    build.onLoad({ filter: /./, namespace: 'lazy-entities' }, () => ({ contents, resolveDir }));
  },
};

export const startUpPlugins: Plugin[] = [
  lazyEntities,
  lazyOclif,
  lazyAjv,
  // Owl gives gray-matter the `yaml` package as its engine, so its own is dead weight.
  replacing(
    'no-js-yaml',
    /node_modules[\\/]js-yaml[\\/]index\.js$/,
    'exports.safeLoad = exports.safeDump = () => { throw new Error("js-yaml is not bundled"); };',
  ),
  // The package's own loader takes 7 ms to find this file.
  replacing(
    'native-lock',
    /fs-native-extensions[\\/]binding\.js$/,
    `const name = 'fs-native-extensions';
     process.dlopen(module, require.resolve(name + '/prebuilds/' + process.platform + '-' + process.arch + '/' + name + '.node'));`,
  ),
];
