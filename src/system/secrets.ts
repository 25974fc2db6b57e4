const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i
/** A shorter value is a switch or a number, and would be found all over a text. */
const SHORTEST = 8
/** Claude Code's dialog about an API key shows this much of its end. */
const SHOWN_END = 20

/** For text that goes into the inbox: hides the values of variables whose names say that they are secret. */
export function withoutSecrets(text: string, env = process.env): string {
  return Object.entries(env)
    .filter(([name, value = '']) => SECRET_NAME.test(name) && value.length >= SHORTEST)
    .flatMap(([, value = '']) => [value, value.slice(-SHOWN_END)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
}
