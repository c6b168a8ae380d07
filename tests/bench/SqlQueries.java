// Debian's H2 answers lookups and groupings over a table in memory.
// group: objects

import java.net.URL;
import java.net.URLClassLoader;
import java.sql.*;
import java.util.Properties;

public class SqlQueries {
  static long ask(Connection database, int queries) {
    try (PreparedStatement query =
             database.prepareStatement("SELECT kind, SUM(price) FROM parts WHERE id BETWEEN ? AND ? GROUP BY kind")) {
      long total = 0;
      for (int i = 0; i < queries; i++) {
        query.setInt(1, i * 37 % 4000);
        query.setInt(2, i * 37 % 4000 + 100);
        try (ResultSet rows = query.executeQuery()) {
          while (rows.next()) {
            total += rows.getString(1).hashCode() * rows.getLong(2);
          }
        }
      }
      return total;
    } catch (SQLException thrown) {
      throw new AssertionError(thrown);
    }
  }
  public static void main(String[] args) throws Exception {
    ClassLoader loader = new URLClassLoader(new URL[] {new URL("file:/usr/share/java/h2.jar")});
    Driver driver = (Driver) loader.loadClass("org.h2.Driver").getConstructor().newInstance();
    Connection database = driver.connect("jdbc:h2:mem:", new Properties());
    database.createStatement().execute("CREATE TABLE parts(id INT PRIMARY KEY, kind VARCHAR, price INT) AS "
        + "SELECT X, 'kind ' || MOD(X, 7), MOD(X * 13, 100) FROM SYSTEM_RANGE(1, 5000)");
    Harness.run(args, 1000, queries -> ask(database, queries));
  }
}
