package app;

import library.Words;

/** A program in two packages, so that it can be split over a class path. */
public final class Greeter {
  public static void main(String[] args) {
    System.out.println(Words.greeting());
  }
}
