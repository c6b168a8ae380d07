// People walk to their goals and keep away from each other. In each step the threads first steer their own people,
// looking at everyone, and then move them.
// kind: scales

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class Crowd {
  static final int PEOPLE = 2500;
  static final int STEPS = 400;
  static final double FIELD = 100;
  static final double PERSONAL_SPACE = 6;
  static final double TIME_STEP = 0.1;

  static class Person {
    final double goalX;
    final double goalY;
    double x;
    double y;
    double speedX;
    double speedY;

    Person(Random random) {
      x = random.nextDouble(FIELD);
      y = random.nextDouble(FIELD);
      goalX = random.nextDouble(FIELD);
      goalY = random.nextDouble(FIELD);
    }

    void steer(List<Person> everyone) {
      double forceX = (goalX - x) / FIELD;
      double forceY = (goalY - y) / FIELD;
      for (Person other : everyone) {
        double dx = x - other.x;
        double dy = y - other.y;
        double squared = dx * dx + dy * dy;
        if (other != this && squared < PERSONAL_SPACE * PERSONAL_SPACE) {
          forceX += dx / (1 + squared);
          forceY += dy / (1 + squared);
        }
      }
      speedX = 0.9 * speedX + forceX * TIME_STEP;
      speedY = 0.9 * speedY + forceY * TIME_STEP;
    }

    void move() {
      x += speedX * TIME_STEP;
      y += speedY * TIME_STEP;
    }
  }

  static void simulate(List<Person> mine, List<Person> everyone, CyclicBarrier barrier) {
    try {
      for (int step = 0; step < STEPS; step++) {
        for (Person person : mine) {
          person.steer(everyone);
        }
        barrier.await();
        mine.forEach(Person::move);
        barrier.await();
      }
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Random random = new Random(4);
    List<Person> everyone = new ArrayList<>();
    for (int i = 0; i < PEOPLE; i++) {
      everyone.add(new Person(random));
    }

    int count = Runtime.getRuntime().availableProcessors();
    CyclicBarrier barrier = new CyclicBarrier(count);
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < count; t++) {
      List<Person> mine = everyone.subList(PEOPLE * t / count, PEOPLE * (t + 1) / count);
      threads.add(new Thread(() -> simulate(mine, everyone, barrier)));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    double left = 0;
    for (Person person : everyone) {
      left += Math.abs(person.goalX - person.x) + Math.abs(person.goalY - person.y);
    }
    System.out.println("mean distance to the goal " + left / PEOPLE);
  }
}
