// Makes up families of related proteins from a fixed seed, so that the sample runs without an input file.

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

final class SyntheticProteins {
  /** Each family descends from its own random ancestor, of about the given length. */
  static List<Protein> families(int families, int members, int length) {
    Random random = new Random(62);
    List<Protein> proteins = new ArrayList<>();
    for (int family = 1; family <= families; family++) {
      byte[] ancestor = new byte[length / 2 + random.nextInt(length)];
      for (int i = 0; i < ancestor.length; i++) {
        ancestor[i] = anyResidue(random);
      }
      for (int member = 0; member < members; member++) {
        proteins.add(new Protein("synthetic" + family + (char) ('a' + member), mutate(ancestor, random)));
      }
    }
    return proteins;
  }

  private static byte[] mutate(byte[] ancestor, Random random) {
    ByteArrayOutputStream descendant = new ByteArrayOutputStream();
    for (int i = 0; i < ancestor.length; i++) {
      int percent = random.nextInt(100);
      if (percent < 2) {
        i += random.nextInt(4); // A deletion of one to four residues.
        continue;
      }
      if (percent < 4) {
        descendant.write(anyResidue(random));
      }
      descendant.write(percent < 25 ? anyResidue(random) : ancestor[i]);
    }
    return descendant.toByteArray();
  }

  private static byte anyResidue(Random random) {
    return (byte) random.nextInt(Blosum62.STANDARD_LETTERS);
  }

  private SyntheticProteins() {}
}
