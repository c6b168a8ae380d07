// An interpreter that walks a syntax tree: call sites with many receivers.
// group: objects
public class TreeInterpreter {
  interface Node {
    int evaluate(int[] variables);
  }
  record Constant(int value) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return value;
    }
  }
  record Variable(int slot) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return variables[slot];
    }
  }
  record Add(Node left, Node right) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return left.evaluate(variables) + right.evaluate(variables);
    }
  }
  record Multiply(Node left, Node right) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return left.evaluate(variables) * right.evaluate(variables);
    }
  }
  record IfOdd(Node test, Node then, Node otherwise) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return (test.evaluate(variables) & 1) != 0 ? then.evaluate(variables) : otherwise.evaluate(variables);
    }
  }
  record Assign(int slot, Node value) implements Node {
    @Override
    public int evaluate(int[] variables) {
      return variables[slot] = value.evaluate(variables);
    }
  }
  static Node generate(java.util.Random random, int depth) {
    if (depth == 0) {
      return random.nextBoolean() ? new Constant(random.nextInt(100)) : new Variable(random.nextInt(4));
    }
    switch (random.nextInt(5)) {
      case 0:
        return new Multiply(generate(random, depth - 1), generate(random, depth - 1));
      case 1:
        return new IfOdd(generate(random, depth - 1), generate(random, depth - 1), generate(random, depth - 1));
      case 2:
        return new Assign(1 + random.nextInt(3), generate(random, depth - 1));
      default:
        return new Add(generate(random, depth - 1), generate(random, depth - 1));
    }
  }
  static long iterate(int runs) {
    Node program = generate(new java.util.Random(7), 8);
    int[] variables = new int[4];
    long total = 0;
    for (int i = 0; i < runs; i++) {
      variables[0] = i;
      total += program.evaluate(variables);
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 20000, TreeInterpreter::iterate);
  }
}
