// Buffers, text encodings, compression and blobs, by their paths.
(function (host) {
  function Buffer(value, encoding) {
    return typeof value === "number" ? Buffer.alloc(value) : Buffer.from(value, encoding);
  }
  const wrap = (bytes) => (host.isUnknown(bytes) ? bytes : Object.setPrototypeOf(bytes, Buffer.prototype));
  const plain = (bytes) => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  Buffer.prototype = Object.create(Uint8Array.prototype);
  Buffer.from = (value, encoding) => {
    if (host.isUnknown(value) || typeof value === "string") return wrap(host.encode(value, String(encoding || "utf8")));
    return wrap(new Uint8Array(value.data || value));
  };
  Buffer.alloc = Buffer.allocUnsafe = (size, filler) => {
    const made = wrap(new Uint8Array(size));
    const pattern = typeof filler === "string" ? Buffer.from(filler) : [filler];
    for (let i = 0; filler && i < size; i++) made[i] = pattern[i % pattern.length];
    return made;
  };
  Buffer.concat = (parts) => {
    const unknown = host.isUnknown(parts) ? parts : parts.find(host.isUnknown);
    if (unknown) return unknown;
    const whole = Buffer.alloc(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
    return whole;
  };
  Buffer.isBuffer = (value) => value instanceof Buffer;
  Buffer.byteLength = (value, encoding) => Buffer.from(value, encoding).length;
  Object.assign(Buffer.prototype, {
    toString(encoding, start, end) { return host.decode(plain(this).subarray(start, end), encoding || "utf8"); },
    subarray(start, end) { return wrap(plain(this).subarray(start, end)); },
    slice(start, end) { return this.subarray(start, end); },
    map(change) { return wrap(plain(this).map(change)); },
    filter(test) { return wrap(plain(this).filter(test)); },
    equals(other) { return this.toString("hex") === other.toString("hex"); },
    copy(target, at, start, end) { target.set(this.subarray(start, end).subarray(0, target.length - (at || 0)), at); },
    write(text, at) { Buffer.from(text).copy(this, typeof at === "number" ? at : 0); },
    swap16() {
      for (let i = 0; i < this.length; i += 2) [this[i], this[i + 1]] = [this[i + 1], this[i]];
      return this;
    },
  });
  for (const kind of ["UInt8", "Int8", "UInt16LE", "UInt16BE", "Int16LE", "Int16BE", "UInt32LE", "UInt32BE", "Int32LE", "Int32BE"]) {
    const isLittle = kind.endsWith("LE");
    const type = (kind.endsWith("E") ? kind.slice(0, -2) : kind).replace("UI", "Ui");
    Buffer.prototype["read" + kind] = function (at) { return view(this)["get" + type](at || 0, isLittle); };
    Buffer.prototype["write" + kind] = function (value, at) { view(this)["set" + type](at || 0, value, isLittle); };
  }

  function TextDecoder(label) {
    this.decode = (bytes) => host.decode(bytes, label || "utf8");
  }
  function TextEncoder() {
    this.encode = (text) => host.encode(String(text), "utf8");
  }

  // A blob, its stream and a response are one thing here: bytes that are all there at once.
  class Body {
    constructor(source) { this.content = source instanceof Body ? source.content : Buffer.from(source || ""); }
    get body() { return this; }
    stream() { return this; }
    pipeThrough(filter) { return new Body(host.inflate(filter.format, this.content)); }
    async text() { return this.content.toString(); }
    async arrayBuffer() { return host.isUnknown(this.content) ? this.content : new Uint8Array(this.content).buffer; }
    async blob() { return this; }
  }
  class Blob extends Body {
    constructor(parts) {
      super(Buffer.concat(Array.from(parts || [], (part) => new Body(part).content)));
      host.keep("Blob", this.content);
    }
  }
  function DecompressionStream(format) {
    this.format = { deflate: "zlib", "deflate-raw": "deflate" }[format] || format;
  }

  const models = { __proto__: null, Buffer, "buffer.Buffer": Buffer, TextDecoder, TextEncoder, Blob, Response: Body, DecompressionStream };
  const formats = { inflate: "zlib", inflateRaw: "deflate", gunzip: "gzip", ungzip: "gzip", unzip: "", brotliDecompress: "brotli" };
  for (const name of Object.keys(formats)) {
    const undo = (data) => wrap(host.inflate(formats[name] || (data[0] === 0x1f ? "gzip" : "zlib"), data));
    models["zlib." + name + "Sync"] = undo;
    models["zlib." + name] = (data, ...rest) => (rest.length ? rest.pop()(null, undo(data)) : Promise.resolve(undo(data)));
    models["pako." + name] = (data, options) => (options && options.to ? undo(data).toString() : undo(data));
  }
  return models;
});
