package ferry;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What the program needs of a method, whichever implementation runs it. It maps nothing by itself, and does nothing
 * without an FPGA. Times are modelled ones.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Requires {
  /**
   * How far a result may be from the Java body's, as a share of the largest result. It is never exceeded. A method that
   * states none gets the Java body's own numbers.
   */
  double error() default Double.POSITIVE_INFINITY;

  /** The longest that a call may take. If nothing is that fast, the nearest runs. */
  double latencyMicros() default Double.POSITIVE_INFINITY;

  /** The least rate, in MiB of array arguments. If nothing is that fast, the nearest runs. */
  double mibPerSecond() default 0;
}
