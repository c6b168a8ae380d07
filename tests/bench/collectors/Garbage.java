// Keeps about 16 MB of trees alive and replaces one at a time, so that most of the run goes to collections.

public class Garbage {
  record Tree(Tree left, Tree right) {
    static Tree of(int depth) {
      return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1));
    }
  }

  public static void main(String[] args) {
    Tree[] forest = new Tree[512];
    for (int i = 0; i < 100_000; i++) {
      forest[i % forest.length] = Tree.of(10);
    }
    System.out.println(forest[0].equals(forest[1]));
  }
}
