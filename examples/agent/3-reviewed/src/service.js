const LIMIT = 100;
const WINDOW_MS = 60_000;

export function createService(now = Date.now) {
  const counts = new Map();
  let window;
  return (user) => {
    const present = Math.floor(now() / WINDOW_MS);
    if (present !== window) counts.clear();
    window = present;
    const used = counts.get(user) ?? 0;
    if (used >= LIMIT) return { status: 429, body: 'Too many requests' };
    counts.set(user, used + 1);
    return { status: 200, body: `Hello, ${user}` };
  };
}
