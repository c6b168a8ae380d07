package ferry;

/** A memory that can hold objects. */
public enum Memory {
  /** The processor's own, where every object is born. */
  HOST,
  /** The one beside the FPGA: near for kernels, and far for Java code. */
  FPGA
}
