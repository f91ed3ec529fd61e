/** The state of the calculator or of the devices, as a link holds it. `null` becomes an empty value. */
export function queryOf(state: object): URLSearchParams {
  const stated = Object.entries(state).filter(([, value]) => value !== undefined);
  return new URLSearchParams(stated.map(([key, value]) => [key, String((value as string | null) ?? '')]));
}
