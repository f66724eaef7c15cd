// Small parts of the hosts, by their paths.
(function (host) {
  const join = (...parts) => parts.map(String).join(String(parts[0]).includes("\\") ? "\\" : "/");
  function storage(name) {
    const items = new Map();
    return {
      setItem: (key, value) => void items.set(key, String(value)),
      getItem: (key) => (items.has(key) ? items.get(key) : host.named(name + " item")),
      removeItem: (key) => void items.delete(key),
    };
  }
  function Enumerator(collection) {
    const items = [...collection];
    let at = 0;
    this.atEnd = () => at >= items.length;
    this.item = () => items[at];
    this.moveNext = () => void at++;
    this.moveFirst = () => void (at = 0);
  }
  function VBArray(items) {
    this.toArray = () => Array.from(items);
    this.getItem = (at) => items[at];
    this.ubound = () => items.length - 1;
  }
  function URLSearchParams(query) {
    if (typeof query !== "string") return host.named("URLSearchParams()");
    const pairs = query.replace(/^\?/, "").split("&").map((pair) => pair.split(/=(.*)/));
    this.get = (key) => decodeURIComponent((pairs.find((pair) => pair[0] === key) || [key, ""])[1]);
  }
  return {
    __proto__: null,
    atob: (text) => host.decode(host.encode(host.isUnknown(text) ? text : String(text), "base64"), "latin1"),
    btoa: (text) => host.decode(host.encode(String(text), "latin1"), "base64"),
    "path.join": join,
    "path.resolve": join,
    "querystring.unescape": decodeURIComponent,
    localStorage: storage("localStorage"),
    sessionStorage: storage("sessionStorage"),
    ScriptEngine: () => "JScript",
    structuredClone: (value) => value,
    URLSearchParams,
    Enumerator,
    VBArray,
  };
});
