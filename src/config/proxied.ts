/** Whether the environment names an HTTP proxy that may apply to this address. */
export function isProxied(url: string): boolean {
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
  return !local && Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
}
