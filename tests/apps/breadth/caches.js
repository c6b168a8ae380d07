// Guava's caches, futures and collections under a thread pool, and their results through Jackson.
var common = com.google.common, concurrent = common.util.concurrent;
var cache = common.cache.CacheBuilder.newBuilder().maximumSize(50).weakValues().build(
    common.cache.CacheLoader["from(com.google.common.base.Function)"](function (key) {
      return common.hash.Hashing.sha256().hashUnencodedChars(key).toString();
    }));
var initials = common.collect.ConcurrentHashMultiset.create();
var pool = concurrent.MoreExecutors.listeningDecorator(java.util.concurrent.Executors.newFixedThreadPool(3));
var futures = [1, 2, 3, 4, 5, 6].map(function (step) {
  return pool["submit(java.util.concurrent.Callable)"](function () {
    for (var i = 0; i < 150; i++) initials.add(cache.get("key" + i * step % 80).substring(0, 1));
    return common.math.BigIntegerMath.binomial(40 * step, 7);
  });
});
var binomials = concurrent.Futures.allAsList(java.util.Arrays.asList(futures)).get();
pool.shutdown();

var graph = common.graph.GraphBuilder.directed().build();
for (var n = 2; n < 200; n++) graph.putEdge("" + n, "" + (n % 2 ? 3 * n + 1 : n / 2));
var report = common.collect.ImmutableMap.of(
    "binomials", binomials,
    "initials", common.collect.TreeMultiset.create(initials).entrySet(),
    "reachable", common.graph.Graphs.reachableNodes(graph, "27"));
var mapper = new com.fasterxml.jackson.databind.ObjectMapper();
mapper.configure(com.fasterxml.jackson.databind.MapperFeature.SORT_PROPERTIES_ALPHABETICALLY, true);
print(mapper.readTree(mapper.writeValueAsString(report)).toPrettyString());
