package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A kind of device, in dynamic resource allocation. */
public record DeviceClass(Meta metadata, Spec spec) implements Item {
  /** {@code config} is for the driver, and only handed on. */
  public record Spec(List<Selector> selectors, List<Map<String, Object>> config) {}

  /** One test that its devices pass. */
  public record Selector(@Nullable Cel cel) {}

  /** In the Common Expression Language. */
  public record Cel(String expression) {}
}
