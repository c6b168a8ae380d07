// A parallel stream turns loan applications into quotes, searching for the lowest monthly payment that clears each.
// kind: scales

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class LoanQuotes {
  private static final int APPLICATIONS = 90_000;

  enum Rating {
    PRIME(290),
    STANDARD(440),
    RISKY(760);

    final int basisPoints;

    Rating(int basisPoints) {
      this.basisPoints = basisPoints;
    }
  }

  record Application(String reference, long cents, int years, Rating rating) {
    // The rate rises by a quarter of a point every five years, and interest is rounded to a cent each month.
    long owedAtEnd(long payment) {
      long owed = cents;
      for (int month = 0; month < years * 12; month++) {
        int rate = rating.basisPoints + 25 * (month / 60);
        owed += (owed * rate + 60_000) / 120_000 - payment;
      }
      return owed;
    }
  }

  record Quote(String reference, long payment, long interest, boolean approved) {}

  private static Quote quote(Application application) {
    long low = 0;
    long high = application.cents();
    while (low < high) {
      long payment = (low + high) / 2;
      if (application.owedAtEnd(payment) > 0) {
        low = payment + 1;
      } else {
        high = payment;
      }
    }
    long paid = low * application.years() * 12 + application.owedAtEnd(low);
    return new Quote(application.reference(), low, paid - application.cents(), low <= 350_000);
  }

  private static Application randomApplication(int number, Random random) {
    long cents = 100L * (50_000 + random.nextInt(600_000));
    return new Application("L-" + number, cents, 15 + random.nextInt(26), Rating.values()[random.nextInt(3)]);
  }

  public static void main(String[] args) {
    Random random = new Random(30);
    List<Application> applications =
        IntStream.range(0, APPLICATIONS).mapToObj(i -> randomApplication(i, random)).toList();

    List<Quote> quotes = applications.parallelStream().map(LoanQuotes::quote).collect(Collectors.toList());

    System.out.println(quotes.stream().filter(Quote::approved).count() + " of " + quotes.size() + " approved");
    System.out.println("interest " + quotes.stream().mapToLong(Quote::interest).sum());
    System.out.println("dearest " + quotes.stream().max(Comparator.comparingLong(Quote::interest)).orElseThrow());
  }
}
