// Exercises Rhino: closures, prototypes, generators, regular expressions, JSON, exceptions and calls into Java.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
print("fibonacci", fibonacci(23));

var seed = 42;
function random(limit) { seed = seed * 16807 % 2147483647; return seed % limit; }

function Tree(key) { this.key = key; this.left = this.right = null; }
Tree.prototype.insert = function (key) {
  var side = key < this.key ? "left" : "right";
  if (this[side]) this[side].insert(key); else this[side] = new Tree(key);
};
function* inOrder(tree) {
  if (!tree) return;
  yield* inOrder(tree.left);
  yield tree.key;
  yield* inOrder(tree.right);
}
var tree = new Tree(5000);
for (var i = 0; i < 3000; i++) tree.insert(random(10000));
var checksum = 0;
for (var key of inOrder(tree)) checksum = (checksum * 31 + key) | 0;
print("tree", checksum);

var words = [];
for (var i = 0; i < 5000; i++) words.push(random(700).toString(36) + ["ing", "ed", "s"][random(3)]);
var counts = new Map();
words.join(" ").replace(/(\w+?)(?:ing|ed)\b/g, (all, stem) => counts.set(stem, (counts.get(stem) || 0) + 1));
var ranking = Array.from(counts).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
print("stems", JSON.stringify(JSON.parse(JSON.stringify(ranking)).slice(0, 5)));

var sieve = new Uint8Array(50000), primes = 0;
for (var n = 2; n < sieve.length; n++) {
  if (sieve[n]) continue;
  primes++;
  for (var multiple = 2 * n; multiple < sieve.length; multiple += n) sieve[multiple] = 1;
}
print("primes", primes, (0.1 + 0.2).toString(), Math.sqrt(2).toFixed(12), new Date(1e12).toISOString());

var caught = {};
for (var i = 0; i < 600; i++) {
  try {
    [() => null.field, () => undeclared, () => { throw new RangeError(i); }][i % 3]();
  } catch (error) {
    caught[error.name] = (caught[error.name] || 0) + 1;
  }
}
print("caught", JSON.stringify(caught), eval("(function (x) { return x * x; })")(12));

var list = new java.util.ArrayList();
words.slice(0, 200).forEach(word => list.add(word));
java.util.Collections.sort(list, new java.util.Comparator({ compare: (a, b) => String(b).localeCompare(a) }));
function report() { print("java", list.subList(0, 4), new java.math.BigInteger("3").pow(80)); }
var thread = new java.lang.Thread(new java.lang.Runnable({ run: report }));
thread.start();
thread.join();
