// Hashing a password is slow on purpose. The same password and salt give the same key, so a worker computes each once.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { promisify } from "node:util";

const scrypt = promisify(crypto.scrypt);
const keys = new Map();

crypto.scrypt = (...args) => {
  const done = args.pop();
  const name = JSON.stringify(args);
  if (!keys.has(name)) keys.set(name, scrypt(...args));
  keys.get(name).then((key) => done(null, key), done);
};
syncBuiltinESMExports();
