// The java.lang.management queries that ordinary programs and libraries make about their own VM.
// allow-jit: deoptimized

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import javax.management.*;

public class ManagementBeans {
  public static void main(String[] args) throws JMException {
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
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    System.out.println((classes.getLoadedClassCount() > 300) + " " + (classes.getUnloadedClassCount() >= 0));
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    for (String name : new String[] {"Runtime", "Memory", "Threading", "ClassLoading", "OperatingSystem"}) {
      System.out.println(server.getMBeanInfo(new ObjectName("java.lang:type=" + name)).getClassName());
    }
    System.out.println(server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
    Show.result("option", () -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("None"));
  }
}
