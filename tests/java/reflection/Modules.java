// The boot layer is complete, encapsulation holds, and services and resources are found in the JDK's image.
// allow-jit: deoptimized

import java.net.URI;
import java.nio.file.*;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;

public class Modules {
  public static void main(String[] args) throws Throwable {
    Module base = String.class.getModule();
    Module own = Modules.class.getModule();
    System.out.println(base + " " + int[].class.getModule() + " " + java.sql.Date.class.getModule() + " "
        + own.isNamed() + " " + own.canRead(base) + " " + (base.getLayer() == ModuleLayer.boot()));
    System.out.println(base.isExported("java.lang") + " " + base.isExported("jdk.internal.misc") + " "
        + base.isOpen("java.lang", own));
    for (String name : List.of("java.logging", "java.xml", "jdk.unsupported", "jdk.compiler", "absent")) {
      System.out.println(ModuleLayer.boot().findModule(name));
    }
    Show.outcome("closed package", () -> String.class.getDeclaredField("value").setAccessible(true));
    Show.result("internal class", () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
    System.out.println(ServiceLoader.load(FileSystemProvider.class)
            .stream()
            .map(provider -> provider.get().getScheme())
            .sorted()
            .toList());
    System.out.println(Object.class.getResource("Object.class") + " "
        + Object.class.getResourceAsStream("Object.class").read() + " "
        + Files.exists(
            FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/util/List.class")));
    System.out.println(String.class.getPackage() + " " + Class.forName(base, "java.util.Stack") + " "
        + Class.forName(base, "java.sql.Date"));
  }
}
