/** A clock that only goes forward. `performance` would load ten modules of Node. */
export const uptimeMs = () => process.uptime() * 1000;
