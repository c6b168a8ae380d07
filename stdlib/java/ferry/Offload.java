package ferry;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a method on a kernel whenever an FPGA is attached. The Java body is the specification. It checks each call, and
 * runs alone if there is no FPGA. A {@code --map} for the same method takes precedence.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Offload {
  /** A kernel's name, or several to choose from as in {@code "auto:fft,fftw"}, as {@code --map} takes them. */
  String value();
}
