// The java.lang.management queries that ordinary programs and libraries make about their own VM.
// allow-jit: deoptimized

import java.lang.management.*;

public class ManagementBeans {
  public static void main(String[] args) {
    RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    System.out.println((runtime.getUptime() >= 0) + " " + (runtime.getPid() == ProcessHandle.current().pid()) + " "
        + (runtime.getInputArguments() != null));
    System.gc();
    System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0);
    System.out.println(ManagementFactory.getGarbageCollectorMXBeans()
                           .stream()
                           .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                           .sum()
        > 0);
    System.out.println((ManagementFactory.getThreadMXBean().getThreadCount() > 0) + " "
        + (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() > 0) + " "
        + (ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0));
  }
}
