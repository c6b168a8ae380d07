// Searches a protein database on every node of a cluster. Each node keeps a share of the database beside its own FPGA.
// Queries go out over one channel for each node, and scores come back over one for all.
//
// Arguments: [QUERIES.fasta DATABASE.fasta]

import ferry.Channel;
import ferry.Cluster;
import ferry.Memory;
import ferry.Placement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

public class Search {
  private static final int HITS_SHOWN = 3;

  /** The score of one query against the protein with this number in the database. */
  record Hit(int protein, int score) {}

  /** Scores each query against the proteins from `first` up to `end`. */
  private static void serve(List<Protein> database, int first, int end, Channel<byte[]> queries, Channel<Hit> hits) {
    byte[][] share = database.subList(first, end).stream().map(Protein::residues).toArray(byte[][] ::new);
    Placement.preferReachable(share, Memory.FPGA);
    Placement.preferReachable(Blosum62.MATRIX, Memory.FPGA);
    System.gc(); // A collection is what moves them.
    for (byte[] query : queries) {
      for (int i = 0; i < share.length; i++) {
        hits.send(new Hit(first + i, Align.align(query, share[i], Blosum62.MATRIX, Align.GAP_OPEN, Align.GAP_EXTEND)));
      }
    }
  }

  private static void search(List<Protein> queries, List<Protein> database) {
    int nodes = Cluster.size();
    Channel<Hit> hits = Channel.open(64);
    List<Channel<byte[]>> inboxes = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      int first = (int) ((long) database.size() * node / nodes);
      int end = (int) ((long) database.size() * (node + 1) / nodes);
      Channel<byte[]> inbox = Channel.open(1);
      inboxes.add(inbox);
      Cluster.start(new Thread(() -> serve(database, first, end, inbox, hits)), node);
    }

    Comparator<Hit> bestFirst = Comparator.comparingInt(Hit::score).reversed().thenComparingInt(Hit::protein);
    for (Protein query : queries) {
      inboxes.forEach(inbox -> inbox.send(query.residues()));
      List<Hit> all = IntStream.range(0, database.size()).mapToObj(i -> hits.receive()).sorted(bestFirst).toList();
      System.out.println(query.name());
      for (Hit hit : all.subList(0, Math.min(HITS_SHOWN, all.size()))) {
        System.out.printf("  %6s  %s%n", hit.score(), database.get(hit.protein()).name());
      }
    }
    inboxes.forEach(Channel::close);
    System.out.printf("%s queries against %s proteins%n", queries.size(), database.size());
  }

  private static List<Protein> readSome(String file) throws IOException {
    List<Protein> proteins = Fasta.read(file);
    if (proteins.isEmpty()) {
      throw new IOException(file + ": the file has no protein");
    }
    return proteins;
  }

  public static void main(String[] args) {
    if (args.length != 0 && args.length != 2) {
      Align.fail(2, "usage: Search [QUERIES.fasta DATABASE.fasta]");
    }
    try {
      if (args.length == 2) {
        search(readSome(args[0]), readSome(args[1]));
      } else {
        List<Protein> database = SyntheticProteins.families(12, 4, 200);
        search(List.of(database.get(0), database.get(21), database.get(46)), database);
      }
    } catch (IOException e) {
      Align.fail(1, e.getMessage());
    }
  }
}
