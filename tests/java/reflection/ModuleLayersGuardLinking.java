// JVMS 5.4.4: a public class is usable only if its module is read, and exports its package to the user's.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.lang.module.*;
import java.util.*;
import java.util.function.Consumer;

public class ModuleLayersGuardLinking {
  static class Reference extends ModuleReference {
    Reference(ModuleDescriptor.Builder module) {
      super(module.build(), null);
    }

    @Override
    public ModuleReader open() {
      throw new UnsupportedOperationException();
    }
  }

  record Finder(Set<ModuleReference> findAll) implements ModuleFinder {
    @Override
    public Optional<ModuleReference> find(String name) {
      return findAll.stream().filter(module -> module.descriptor().name().equals(name)).findAny();
    }
  }

  /** Links user.Caller and user.Heir against owner.Api, in a layer of those two modules. */
  static void link(
      String label, ModuleDescriptor.Builder owner, boolean reads, Consumer<ModuleLayer.Controller> grant) {
    ClassBuilder caller = new ClassBuilder(52, "user/Caller");
    caller.method(PUBLIC | STATIC, "run", "()V").create("owner/Api").op(RETURN);
    BytesLoader loader = new BytesLoader()
                             .with(new ClassBuilder(52, "owner/Api"))
                             .with(new ClassBuilder(52, PUBLIC | SUPER, "user/Heir", "owner/Api"))
                             .with(caller);
    ModuleDescriptor.Builder user = ModuleDescriptor.newModule("user").exports("user");
    Finder finder = new Finder(
        Set.of(new Reference(owner.packages(Set.of("owner"))), new Reference(reads ? user.requires("owner") : user)));
    Configuration modules =
        ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("owner", "user"));
    grant.accept(ModuleLayer.defineModules(modules, List.of(ModuleLayer.boot()), name -> loader));
    Show.outcome(label + ", call", () -> loader.loadClass("user.Caller").getMethod("run").invoke(null));
    Show.outcome(label + ", extend", () -> loader.loadClass("user.Heir"));
  }

  static ModuleDescriptor.Builder owner() {
    return ModuleDescriptor.newModule("owner");
  }

  static Module in(ModuleLayer.Controller controller, String name) {
    return controller.layer().findModule(name).orElseThrow();
  }

  public static void main(String[] args) {
    Consumer<ModuleLayer.Controller> nothing = layer -> {};
    link("exported", owner().exports("owner"), true, nothing);
    link("not read", owner().exports("owner"), false, nothing);
    link("not exported", owner(), true, nothing);
    link("exported to the user", owner().exports("owner", Set.of("user")), true, nothing);
    link("exported to another", owner().exports("owner", Set.of("other")), true, nothing);
    link("open module", ModuleDescriptor.newOpenModule("owner"), true, nothing);
    link("read later", owner().exports("owner"), false, layer -> layer.addReads(in(layer, "user"), in(layer, "owner")));
    link("exported later", owner(), true, layer -> layer.addExports(in(layer, "owner"), "owner", in(layer, "user")));
  }
}
