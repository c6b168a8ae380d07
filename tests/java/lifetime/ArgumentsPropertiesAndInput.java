// What the launcher hands to a program: arguments (even ones that look like options), properties, -ea and stdin.
// options: -ea -Dgreeting=a=b -Dempty "-Dspaced=x y" -Xss2m
// arguments: --jit=off -cp "" "two words" é€ --help
// stdin: first line
// stdin: 12 30 ü
// allow-jit: deoptimized

import java.util.*;

public class ArgumentsPropertiesAndInput {
  public static void main(String[] args) {
    System.out.println(Arrays.toString(args));
    for (String key :
        List.of("greeting", "empty", "spaced", "absent", "java.specification.version", "java.vm.specification.version",
            "java.class.version", "java.version", "file.encoding", "os.name", "os.arch", "path.separator")) {
      System.out.println(key + "=" + System.getProperty(key));
    }
    for (String key : List.of("java.home", "java.class.path", "java.vm.name", "java.vm.version", "java.vm.vendor",
             "java.library.path", "user.dir", "java.io.tmpdir")) {
      System.out.println(key + " " + !System.getProperty(key).isEmpty());
    }
    System.out.println(Runtime.version().feature() + " " + System.getenv("TZ") + " "
        + (Runtime.getRuntime().availableProcessors() > 0) + " " + String.class.desiredAssertionStatus());
    Show.outcome("assertion", () -> { assert args.length == 0; });
    Scanner input = new Scanner(System.in);
    System.out.println(
        input.nextLine() + " " + (input.nextInt() + input.nextInt()) + " " + input.next() + " " + input.hasNext());
  }
}
