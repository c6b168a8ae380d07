// Jetty serves files on loopback, to the JDK's asynchronous HTTP client.
var jetty = org.eclipse.jetty, http = java.net.http;
for (var n = 0; n < 12; n++) {
  java.nio.file.Files.writeString(java.nio.file.Paths.get(n + ".txt"), new java.lang.String("line " + n + "\n").repeat(1 << n));
}
var server = new jetty.server.Server(new java.net.InetSocketAddress("127.0.0.1", 0));
var files = new jetty.server.handler.ResourceHandler();
files.setResourceBase(".");
server.setHandler(files);
server.start();

var client = http.HttpClient.newBuilder().proxy(http.HttpClient.Builder.NO_PROXY).build();
var answers = [];
for (n = 0; n < 14; n++) {
  var address = new java.net.URI("http://127.0.0.1:" + server.getConnectors()[0].getLocalPort() + "/" + n + ".txt");
  answers.push(client.sendAsync(http.HttpRequest.newBuilder(address).build(), http.HttpResponse.BodyHandlers.ofByteArray()));
}
answers.forEach(function (answer) {
  var response = answer.get();
  print(response.statusCode(), response.statusCode() == 200 ? java.util.Arrays.hashCode(response.body()) : "");
});
server.stop();
