export function createService() {
  return (user) => ({ status: 200, body: `Hello, ${user}` });
}
