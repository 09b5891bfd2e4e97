// Preloaded while the build makes its code caches. A cache notes each function that V8's baseline compiler has ever
// taken, and every later run would compile those again on their first call, which costs a command more than it saves.
'use strict';
const { setFlagsFromString } = require('node:v8');
const vm = require('node:vm');

// V8 stamps a cache with its flags, so they are the usual ones while it reads or makes one.
vm.Script = class extends vm.Script {
  /** @param {string} code @param {vm.ScriptOptions} options */
  constructor(code, options) {
    setFlagsFromString('--sparkplug');
    super(code, options);
    setFlagsFromString('--no-sparkplug');
  }

  /** @override */
  createCachedData() {
    setFlagsFromString('--sparkplug');
    return super.createCachedData();
  }
};
