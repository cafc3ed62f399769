// Under a Trusted Types policy, a script's or a worker's address must come from a named policy.

interface Policy {
  createScriptURL(url: string): string;
}

declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

const AS_GIVEN: Policy = { createScriptURL: (url) => url };

/** Nothing outside this file can reach it, and it is only given wirelab's own addresses. */
let policy: Policy | undefined;

/** Runs `use` with the address in the form that the page accepts. */
export function withTrustedUrl<T>(url: string, use: (url: string) => T): T {
  try {
    policy ??=
      typeof trustedTypes === "undefined"
        ? AS_GIVEN
        : trustedTypes.createPolicy("wirelab", AS_GIVEN);
  } catch {
    // The page may still take plain addresses, or have a default policy that does.
    policy = AS_GIVEN;
  }
  try {
    return use(policy.createScriptURL(url));
  } catch (cause) {
    if (!/Trusted|Sink type/i.test(String(cause))) throw cause;
    const advice = "This page's content security policy needs wirelab in its trusted-types.";
    throw new UntrustedUrl(advice, { cause });
  }
}

export class UntrustedUrl extends Error {}
