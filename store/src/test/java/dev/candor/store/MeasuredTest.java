package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.store.sql.TimedCalls;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MeasuredTest extends StoreFixture {
  @Test
  void anOpenedStoreIsMeasured() {
    store.endedJobs(List.of(1L));
    store.close();
    assertThatThrownBy(() -> store.endedJobs(List.of(1L))).isInstanceOf(StoreFailure.class);

    assertThat(counts(registry))
        .containsOnly(
            entry("lead success", 1L),
            entry("load success", 1L),
            entry("ended_jobs success", 1L),
            entry("close success", 1L),
            entry("ended_jobs failure", 1L));
  }

  @Test
  void everyMethodCountsItsSuccessesAndFailures() throws ReflectiveOperationException {
    AtomicBoolean fails = new AtomicBoolean();
    StoreFailure failure = new StoreFailure("no", new IOException());
    Store target =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (_, method, _) -> {
                  if (fails.get()) {
                    throw failure;
                  }
                  return method.getReturnType() == void.class ? null : zero(method.getReturnType());
                });
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    Store measured = TimedCalls.wrap(Store.class, target, "cluster", meters);

    for (Method method : Store.class.getMethods()) {
      Object[] zeros = Arrays.stream(method.getParameterTypes()).map(MeasuredTest::zero).toArray();
      fails.set(false);
      method.invoke(measured, zeros);
      fails.set(true);
      assertThatThrownBy(() -> method.invoke(measured, zeros)).cause().isSameAs(failure);
    }

    assertThat(counts(meters).values())
        .hasSize(2 * Store.class.getMethods().length)
        .containsOnly(1L);
  }

  private static Map<String, Long> counts(SimpleMeterRegistry meters) {
    return meters.get("candor.store.call").tag("store", "cluster").timers().stream()
        .filter(timer -> timer.count() > 0)
        .collect(
            Collectors.toMap(
                timer -> timer.getId().getTag("operation") + " " + timer.getId().getTag("outcome"),
                Timer::count));
  }

  private static Object zero(Class<?> type) {
    return Array.get(Array.newInstance(type, 1), 0);
  }
}
