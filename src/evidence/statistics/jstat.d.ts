declare module "jstat" {
  const jStat: {
    normal: { inv(p: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, degrees: number): number };
  };
  export default jStat;
}
