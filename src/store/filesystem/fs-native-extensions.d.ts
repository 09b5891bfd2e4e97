declare module 'fs-native-extensions' {
  const extensions: { tryLock(file: number): boolean };
  export default extensions;
}
