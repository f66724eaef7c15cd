// Node's crypto module, Web Crypto and CryptoJS, by their paths.
(function (host) {
  const Buffer = host.model("Buffer");
  const bytes = Buffer.from;
  const written = (data, encoding) => (encoding ? bytes(data).toString(encoding) : bytes(data));

  // All output comes from final, which callers join to what update gave.
  const cipher = (encrypts) => (name, key, iv) => {
    const parts = [];
    let pads = true;
    return {
      update(data, from, to) { parts.push(bytes(data, from)); return written([], to); },
      final: (to) => written(host.cipher(name, bytes(key), bytes(iv || []), Buffer.concat(parts), encrypts, pads), to),
      setAutoPadding(on) { pads = on !== false; return this; },
      setAuthTag() { return this; },
      setAAD() { return this; },
    };
  };
  const hash = (name, key) => {
    const parts = [];
    return {
      update(data, from) { parts.push(bytes(data, from)); return this; },
      digest: (to) => written(host.digest(name, Buffer.concat(parts), key && bytes(key)), to),
    };
  };
  const legacyDecipher = (name, password) => {
    const size = (parseInt(name.replace(/\D/g, "")) || 128) / 8;
    const derived = bytes(host.derive("openssl", bytes(password), bytes([]), size + 16));
    return cipher(false)(name, derived.slice(0, size), derived.slice(size));
  };

  const nameOf = (algorithm) => algorithm.name || algorithm;
  const arrayBuffer = (data) => (host.isUnknown(data) ? data : new Uint8Array(data).buffer);
  const derived = (how, key, bits) => host.derive(nameOf(how.hash), key.raw, bytes(how.salt), bits / 8, how.iterations);
  const subtle = {
    importKey: async (format, key) => ({ raw: key.k ? bytes(key.k, "base64") : bytes(key) }),
    digest: async (algorithm, data) => arrayBuffer(host.digest(nameOf(algorithm), bytes(data))),
    deriveBits: async (how, key, bits) => arrayBuffer(derived(how, key, bits)),
    deriveKey: async (how, key, kind) => ({ raw: derived(how, key, kind.length) }),
    async decrypt(how, key, data) {
      const sealed = how.name === "AES-GCM" ? bytes(data).slice(0, -16) : bytes(data);
      return arrayBuffer(host.cipher(how.name, key.raw, bytes(how.iv || how.counter), sealed, false, true));
    },
  };

  const words = (data) => ({ data: bytes(data), toString(codec) { return (codec || enc.Hex).stringify(this); } });
  const dataOf = (value) => (typeof value === "string" ? bytes(value) : value.data);
  const codec = (name) => ({ parse: (text) => words(bytes(text, name)), stringify: (value) => value.data.toString(name) });
  const enc = { Utf8: codec("utf8"), Hex: codec("hex"), Base64: codec("base64"), Latin1: codec("latin1") };
  const decrypter = (algorithm, keySize, ivSize) => ({
    decrypt(message, key, options = {}) {
      let data = typeof message === "string" ? bytes(message, "base64") : dataOf(message.ciphertext);
      let iv = options.iv ? dataOf(options.iv) : bytes([]);
      if (typeof key === "string") {
        const both = bytes(host.derive("openssl", bytes(key), data.slice(8, 16), keySize + ivSize));
        [key, iv, data] = [words(both.slice(0, keySize)), both.slice(keySize), data.slice(16)];
      }
      return words(host.cipher(algorithm + "-" + (options.mode || "cbc"), key.data, iv, data, false, options.padding !== "none"));
    },
  });
  const CryptoJS = {
    enc,
    algo: { SHA1: "sha1", SHA256: "sha256", SHA512: "sha512" },
    mode: { CBC: "cbc", ECB: "ecb", CTR: "ctr", CFB: "cfb", OFB: "ofb" },
    pad: { Pkcs7: "pkcs7", NoPadding: "none", ZeroPadding: "none" },
    lib: { CipherParams: { create: (parameters) => parameters } },
    AES: decrypter("aes", 32, 16),
    TripleDES: decrypter("tripledes", 24, 8),
    DES: decrypter("des", 8, 8),
    RC4: decrypter("rc4", 32, 0),
    PBKDF2: (password, salt, how = {}) => words(host.derive(how.hasher || "sha1", dataOf(password), dataOf(salt), 4 * (how.keySize || 4), how.iterations)),
  };
  for (const name of ["MD5", "SHA1", "SHA256", "SHA512"]) CryptoJS[name] = (value) => words(host.digest(name, dataOf(value)));

  return {
    __proto__: null,
    CryptoJS,
    "crypto-js": CryptoJS,
    "crypto.subtle": subtle,
    "crypto.webcrypto": { subtle },
    "crypto.createDecipheriv": cipher(false),
    "crypto.createCipheriv": cipher(true),
    "crypto.createDecipher": legacyDecipher,
    "crypto.createHash": (name) => hash(name),
    "crypto.createHmac": hash,
    "crypto.pbkdf2Sync": (password, salt, rounds, size, name) => bytes(host.derive(name || "sha1", bytes(password), bytes(salt), size, rounds)),
    "crypto.scryptSync": (password, salt, size) => bytes(host.derive("scrypt", bytes(password), bytes(salt), size)),
  };
});
