// AccessController sees the protection domains on the stack, down to the newest doPrivileged.
// allow-jit: deoptimized

import java.security.AccessControlContext;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.security.ProtectionDomain;
import java.util.PropertyPermission;
import java.util.concurrent.Callable;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

@SuppressWarnings("removal")
public class PrivilegedActions {
  // The default policy lets any code read java.version, but not user.home.
  static String mayRead(String property) {
    try {
      AccessController.checkPermission(new PropertyPermission(property, "read"));
      return property + " allowed";
    } catch (AccessControlException denied) {
      return property + " denied";
    }
  }

  static String currentUser() {
    Subject subject = Subject.getSubject(AccessController.getContext());
    return subject == null ? "nobody" : subject.getPrincipals().toString();
  }

  static <T> T as(String name, Callable<T> work) throws PrivilegedActionException {
    Subject subject = new Subject();
    subject.getPrincipals().add(new X500Principal("CN=" + name));
    return Subject.doAs(subject, (PrivilegedExceptionAction<T>) work::call);
  }

  static String userOfNewThread() throws InterruptedException {
    String[] user = new String[1];
    Thread thread = new Thread(() -> user[0] = currentUser());
    thread.start();
    thread.join();
    return user[0];
  }

  public static void main(String[] args) throws Exception {
    PrivilegedAction<String> check = () -> mayRead("java.version") + ", " + mayRead("user.home");
    ProtectionDomain[] powerless = {new ProtectionDomain(null, new Permissions())};
    System.out.println(check.run());
    System.out.println(AccessController.doPrivileged(check));
    System.out.println(AccessController.doPrivileged(check, new AccessControlContext(powerless)));

    PrivilegedAction<String> askUser = PrivilegedActions::currentUser;
    System.out.println(as("ada", () -> as("bob", askUser::run) + " inside " + currentUser()));
    System.out.println(as("ada", () -> AccessController.doPrivileged(askUser)));
    System.out.println(as("ada", PrivilegedActions::userOfNewThread));
    try {
      as("eve", () -> Class.forName("no.Such"));
    } catch (PrivilegedActionException wrapped) {
      System.out.println(wrapped.getCause() + ", then " + currentUser());
    }
  }
}
