package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;

/** A ResourceSlice: some devices of one driver. */
public record DeviceSlice(Meta metadata, Spec spec) implements Item {
  /** It has no {@code nodeName} if several nodes can reach them. */
  public record Spec(String driver, String nodeName, Pool pool, List<Device> devices) {}

  /** Only the slices of its latest generation count. */
  public record Pool(String name, long generation) {}

  /** An attribute's one entry is its type and its value. The last four are only to be noticed. */
  public record Device(
      String name,
      Map<String, Map<String, Object>> attributes,
      List<Object> consumesCounters,
      List<Object> taints,
      List<String> bindingConditions,
      boolean allowMultipleAllocations) {
    /** Whether it is simply free or taken, whatever becomes of the others. */
    public boolean isPlain() {
      return consumesCounters.isEmpty()
          && taints.isEmpty()
          && bindingConditions.isEmpty()
          && !allowMultipleAllocations;
    }
  }
}
