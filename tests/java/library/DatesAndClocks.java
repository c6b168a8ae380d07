// Calendars, zones and formats, and clocks that agree with each other.
// allow-jit: deoptimized

import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.*;
import java.util.*;

public class DatesAndClocks {
  public static void main(String[] args) throws Throwable {
    ZonedDateTime beforeGap = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Berlin"));
    System.out.println(beforeGap.plusHours(1) + " " + beforeGap.withZoneSameInstant(ZoneId.of("Asia/Kolkata")) + " "
        + ZoneId.systemDefault().normalized());
    System.out.println(beforeGap.format(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy", Locale.FRENCH)) + " "
        + Period.between(LocalDate.parse("2000-02-29"), beforeGap.toLocalDate()) + " "
        + Duration.parse("PT36H").toDays());
    System.out.println(new SimpleDateFormat("yyyy-MM-dd HH:mm z", Locale.US).format(new Date(1L << 40)) + " "
        + new GregorianCalendar(1582, 9, 15).get(Calendar.DAY_OF_YEAR));
    Show.result("no such day", () -> LocalDate.of(2023, 2, 29));
    long nanos = System.nanoTime();
    long before = System.currentTimeMillis();
    long instant = Instant.now().toEpochMilli();
    Thread.sleep(20);
    System.out.println((System.nanoTime() - nanos >= 20000000) + " "
        + (before <= instant && instant <= System.currentTimeMillis()) + " " + (Year.now().getValue() >= 2024));
  }
}
