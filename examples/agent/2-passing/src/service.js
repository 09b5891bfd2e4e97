const LIMIT = 100;

export function createService() {
  const counts = new Map();
  return (user) => {
    const used = counts.get(user) ?? 0;
    if (used >= LIMIT) return { status: 429, body: 'Too many requests' };
    counts.set(user, used + 1);
    return { status: 200, body: `Hello, ${user}` };
  };
}
