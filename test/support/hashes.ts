import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";

const { scrypt } = crypto;

function hashWith(replacement) {
  crypto.scrypt = replacement;
  syncBuiltinESMExports();
}

/** Hashing a password is slow on purpose. This is the same function with its cost turned down. */
export const hashCheaply = () =>
  hashWith((password, salt, length, options, done) => scrypt(password, salt, length, { ...options, N: 2 }, done));

/** For a test file whose hashes come from another process or an earlier release, or go to one. */
export const hashAsReleased = () => hashWith(scrypt);
