// What the bundle does to its dependencies so that the CLI starts quickly.
import type { Plugin } from 'esbuild';

function replacing(name: string, filter: RegExp, contents: string): Plugin {
  return { name, setup: (build) => build.onLoad({ filter }, () => ({ contents, loader: 'js' })) };
}

export const startUpPlugins: Plugin[] = [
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
