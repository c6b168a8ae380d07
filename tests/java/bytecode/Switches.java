// tableswitch and lookupswitch at the ends of the int range and at each alignment, and the switches built on them.
public class Switches {
  enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }
  @SuppressWarnings("fallthrough")
  static int dense(int key) {
    int result = 0;
    switch (key) {
      case -2:
        result += 1;
      case -1:
        result += 2;
        break;
      case 1:
      case 2:
        result = 7;
      default:
        result += 100;
      case 3:
        result *= 3;
    }
    return result;
  }
  static int highest(int key) {
    switch (key) {
      case Integer.MAX_VALUE - 2:
        return 1;
      case Integer.MAX_VALUE - 1:
        return 2;
      case Integer.MAX_VALUE:
        return 3;
      default:
        return 4;
    }
  }
  static int lowest(int key) {
    switch (key + 1) {
      case Integer.MIN_VALUE:
        return 1;
      case Integer.MIN_VALUE + 1:
        return 2;
      case Integer.MIN_VALUE + 2:
        return 3;
      default:
        return 4;
    }
  }
  static int sparse(int key) {
    switch (-key) {
      case Integer.MIN_VALUE:
        return 1;
      case -65536:
        return 2;
      case 0:
        return 3;
      case 128:
        return 4;
      case Integer.MAX_VALUE:
        return 5;
      default:
        return 6;
    }
  }
  static int onlyDefault(int key) {
    switch (key) {
      default:
        return 9;
    }
  }
  static int text(String key) {
    switch (key) {
      case "Aa":
        return 1;
      case "BB":
        return 2;
      case "":
        return 3;
      default:
        return 4;
    }
  }
  static long withOperandsOnStack(long base, Suit suit) {
    int bonus = switch (suit) {
      case CLUBS, SPADES -> 1;
      case HEARTS -> 2;
      case DIAMONDS -> 3;
    };
    return base * 10 + switch (bonus) {
      case 1 -> 5;
      case 2 -> 6;
      default -> 7;
    };
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    String[] keys = {"Aa", "BB", "", "C#"};
    Suit[] suits = Suit.values();
    for (int i = 0; i < 200; i++) {
      for (int key : Edges.INTS) {
        digest.add(dense(key));
        digest.add(highest(key));
        digest.add(lowest(key));
        digest.add(sparse(key));
        digest.add(onlyDefault(key));
        digest.add(text(keys[key & 3]));
        digest.add(withOperandsOnStack(key, suits[key & 3]));
      }
    }
    digest.print("hot");
    for (int key : Edges.INTS) {
      System.out.println(key + ": " + dense(key) + " " + highest(key) + " " + lowest(key) + " " + sparse(key));
    }
  }
}
