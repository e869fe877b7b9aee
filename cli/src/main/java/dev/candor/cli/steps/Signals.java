package dev.candor.cli.steps;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Takes signals from the JVM, and gives them back. The JDK's only way is {@code sun.misc.Signal},
 * of which the compiler warns beyond all suppressing, so it is reached by name.
 */
public final class Signals implements AutoCloseable {
  private final Map<String, Object> replaced = new LinkedHashMap<>();

  /** The name has no SIG. The action runs on a thread of its own. */
  public void handle(String name, Runnable action) {
    Class<?> handler = type("sun.misc.SignalHandler");
    try {
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      replaced.put(
          name,
          install(
              name,
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, Object.class))));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("this JDK has no signals", impossible);
    }
  }

  void ignore(String name) {
    try {
      replaced.put(
          name, install(name, type("sun.misc.SignalHandler").getField("SIG_IGN").get(null)));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("this JDK has no signals", impossible);
    }
  }

  private static Object install(String name, Object handler) {
    Class<?> signal = type("sun.misc.Signal");
    try {
      return requireNonNull(
          signal
              .getMethod("handle", signal, type("sun.misc.SignalHandler"))
              .invoke(null, signal.getConstructor(String.class).newInstance(name), handler));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("this JDK does not hand over SIG" + name, impossible);
    }
  }

  private static Class<?> type(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException impossible) {
      throw new LinkageError("this JDK has no signals", impossible);
    }
  }

  @Override
  public void close() {
    replaced.forEach(Signals::install);
  }
}
