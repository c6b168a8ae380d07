// An identity hash survives moves, locking and waiting, is not copied by clone, and is well spread.

import java.util.*;

public class IdentityHashesAreStable {
  public static void main(String[] args) throws Throwable {
    Object[] objects = new Object[5000];
    int[] hashes = new int[objects.length];
    Map<Object, Integer> positions = new IdentityHashMap<>();
    for (int i = 0; i < objects.length; i++) {
      objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 1000 == 1 ? 500000 : i % 9] : new String[1];
      if (i % 2 == 0) {
        synchronized (objects[i]) {
          hashes[i] = objects[i].hashCode();
        }
      } else {
        hashes[i] = System.identityHashCode(objects[i]);
      }
      positions.put(objects[i], i);
    }
    int classHash = String.class.hashCode();
    for (int round = 0; round < 4; round++) {
      synchronized (objects[round]) {
        objects[round].wait(1);
        System.gc();
      }
      int same = 0;
      for (int i = 0; i < objects.length; i++) {
        synchronized (objects[i]) {
          same += objects[i].hashCode() == hashes[i] && positions.get(objects[i]) == i ? 1 : 0;
        }
      }
      System.out.println(same);
    }
    Set<Integer> buckets = new HashSet<>();
    int copied = 0;
    for (int i = 0; i < objects.length; i++) {
      buckets.add(hashes[i] & 1023);
      copied += objects[i] instanceof String[] array && array.clone().hashCode() == hashes[i] ? 1 : 0;
    }
    System.out.println((buckets.size() > 900) + " " + (copied < 5) + " " + (classHash == String.class.hashCode()) + " "
        + System.identityHashCode(null));
  }
}
