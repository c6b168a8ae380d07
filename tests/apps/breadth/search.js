// Three threads fill a Lucene index on disk. It is merged, mapped into memory and searched.
var lucene = org.apache.lucene;
var analyzer = new lucene.analysis.standard.StandardAnalyzer();
var directory = lucene.store.FSDirectory.open(java.nio.file.Paths.get("index"));
var writer = new lucene.index.IndexWriter(directory, new lucene.index.IndexWriterConfig(analyzer));
var words = "anchor berth cargo deck ferry galley harbour keel mast pilot quay rudder stern tide wake".split(" ");

[0, 1, 2].map(function (first) {
  return spawn(function () {
    for (var id = first; id < 900; id += 3) {
      var random = new java.util.Random(id), text = [];
      while (text.length < 5 + id % 20) text.push(words[random.nextInt(words.length)]);
      var document = new lucene.document.Document();
      document.add(new lucene.document.TextField("text", text.join(" "), lucene.document.Field.Store.YES));
      document.add(new lucene.document.NumericDocValuesField("id", id));
      writer.addDocument(document);
    }
  });
}).forEach(function (thread) { thread.join(); });
writer.forceMerge(1);
writer.close();

var searcher = new lucene.search.IndexSearcher(lucene.index.DirectoryReader.open(directory));
var byId = new lucene.search.Sort(new lucene.search.SortField("id", lucene.search.SortField.Type.LONG));
["+ferry -tide", "\"cargo deck\"", "harbor~1 AND r*", "\"keel wake\"~3", "[pilot TO quay]"].forEach(function (text) {
  var query = new lucene.queryparser.classic.QueryParser("text", analyzer).parse(text);
  print(query, searcher.count(query), searcher.doc(searcher.search(query, 1, byId).scoreDocs[0].doc).get("text"));
});
