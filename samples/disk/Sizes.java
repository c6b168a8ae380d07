// The samples' arguments, each of which is an optional positive number.
final class Sizes {
  static int argument(String[] args, int index, String name, int otherwise) {
    if (index >= args.length) {
      return otherwise;
    }
    if (!args[index].matches("[1-9][0-9]{0,8}")) {
      System.err.println(name + " must be a whole number from 1 to 999999999, not '" + args[index] + "'");
      System.exit(2);
    }
    return Integer.parseInt(args[index]);
  }

  private Sizes() {}
}
