package dev.candor.agent.gpu;

import dev.candor.agent.cgroup.DeviceNumber;
import java.util.List;

/**
 * A GPU, or a MIG instance of one.
 *
 * @param id what nvidia-smi and a container runtime call it: its index in the order of the PCI bus,
 *     and for an instance, such as 0:1, its index there too
 * @param uuid empty if unknown
 * @param card the UUID of the whole GPU; empty if unknown
 * @param model empty if unknown
 * @param files what a process must open to use it; empty if unknown
 */
record Device(String id, String uuid, String card, String model, List<DeviceNumber> files) {
  static Device undetected(String id) {
    return new Device(id, "", "", "", List.of());
  }

  boolean isInstance() {
    return !uuid.equals(card);
  }

  /** Whether an entry of CUDA_VISIBLE_DEVICES means this one. CUDA takes the start of a UUID. */
  boolean isCalled(String entry) {
    return entry.equals(id)
        || (isInstance() && (entry.equals(uuid) || id.startsWith(entry + ":")))
        || (entry.startsWith("GPU-") && card.startsWith(entry));
  }
}
