package dev.candor.agent.gpu;

import dev.candor.agent.cgroup.DeviceNumber;
import java.util.List;

/**
 * All that the machine has, whether the node offers it or not.
 *
 * @param files of every GPU and instance; empty unless all are known
 */
record Inventory(List<Device> devices, List<DeviceNumber> files) {
  static final Inventory NONE = new Inventory(List.of(), List.of());
}
