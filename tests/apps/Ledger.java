// Drives H2 on a file through JDBC: batches, concurrent transactions, a rollback, and the data after reopening.

import java.sql.*;
import java.util.*;
import java.util.concurrent.*;

public class Ledger {
  static final String URL = "jdbc:h2:./ledger;LOCK_TIMEOUT=600000";
  static final int ACCOUNTS = 2000;
  static void create(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "create table account(id int primary key, owner varchar(40), balance decimal(12, 2), note blob)");
      statement.execute("create index by_owner on account(owner)");
    }
    try (PreparedStatement insert = connection.prepareStatement("insert into account values (?, ?, 100, ?)")) {
      for (int id = 0; id < ACCOUNTS; id++) {
        insert.setInt(1, id);
        insert.setString(2, "owner " + id % 7);
        insert.setBytes(3, new byte[id % 100 == 0 ? 50000 : 10]);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
  static Void post(int seed) throws SQLException {
    Random random = new Random(seed);
    try (Connection connection = DriverManager.getConnection(URL);
        PreparedStatement update =
            connection.prepareStatement("update account set balance = balance + ? where id = ?")) {
      connection.setAutoCommit(false);
      for (int i = 0; i < 500; i++) {
        update.setInt(1, random.nextInt(50));
        update.setInt(2, random.nextInt(ACCOUNTS));
        update.executeUpdate();
        if (i % 10 == 0) {
          connection.rollback();
        } else {
          connection.commit();
        }
      }
    }
    return null;
  }
  public static void main(String[] args) throws Throwable {
    try (Connection connection = DriverManager.getConnection(URL)) {
      create(connection);
      ExecutorService pool = Executors.newFixedThreadPool(3);
      List<Callable<Void>> clerks = List.of(() -> post(1), () -> post(2), () -> post(3));
      try {
        for (Future<Void> done : pool.invokeAll(clerks)) {
          done.get();
        }
      } finally {
        pool.shutdown();
      }
    }
    try (Connection connection = DriverManager.getConnection(URL + ";IFEXISTS=TRUE");
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery(
          "select owner, sum(balance), sum(length(note)) from account group by owner order by 1");
      while (rows.next()) {
        System.out.println(rows.getString(1) + " " + rows.getBigDecimal(2) + " " + rows.getLong(3));
      }
      try {
        statement.execute("insert into account(id) values (1)");
      } catch (SQLException e) {
        System.out.println("duplicate key: " + e.getSQLState());
      }
    }
  }
}
