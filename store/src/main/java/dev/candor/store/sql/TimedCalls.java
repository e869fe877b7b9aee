package dev.candor.store.sql;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Counts and times every call of an interface, so that no method can be forgotten. */
public final class TimedCalls implements InvocationHandler {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 1_000, 5_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Timers(Timer success, Timer failure) {}

  private final Object target;
  private final MeterRegistry registry;
  private final Map<Method, Timers> timers = new HashMap<>();

  private TimedCalls(Class<?> type, Object target, Timer.Builder timer, MeterRegistry registry) {
    this.target = target;
    this.registry = registry;
    for (Method method : type.getMethods()) {
      String operation = method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      timer.serviceLevelObjectives(BUCKETS).tag("operation", operation);
      timers.put(
          method,
          new Timers(
              timer.tag("outcome", "success").register(registry),
              timer.tag("outcome", "failure").register(registry)));
    }
  }

  /** For a store with this name. */
  public static <T> T wrap(Class<T> type, T target, String store, MeterRegistry registry) {
    return wrap(
        type,
        target,
        Timer.builder("candor.store.call").description("Calls to the store").tag("store", store),
        registry);
  }

  /**
   * The timer gains the tags {@code operation} and {@code outcome}. A call that throws has failed.
   */
  public static <T> T wrap(Class<T> type, T target, Timer.Builder timer, MeterRegistry registry) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            new TimedCalls(type, target, timer, registry)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Timers outcomes = timers.get(method);
    if (outcomes == null) {
      return method.invoke(target, arguments); // One of Object's.
    }
    Timer.Sample sample = Timer.start(registry);
    try {
      Object result = method.invoke(target, arguments);
      sample.stop(outcomes.success());
      return result;
    } catch (InvocationTargetException thrown) {
      sample.stop(outcomes.failure());
      throw thrown.getTargetException();
    }
  }
}
