class R {
  constructor(x) { this.x = x; }
  next() { let x = this.x; x ^= x << 13; x ^= x >>> 17; x ^= x << 5; this.x = x; return x & 255; }
}
const r = new R(2463534242);
console.log(new TextDecoder().decode(Uint8Array.from([11,14,212,14,146,208,221,18,162,65,12,96,214,20,115,174,106,96,93,136,35,191,237,19,249,2,76,99,110,130,169,87,14,88,195,70], v => v ^ r.next())));
