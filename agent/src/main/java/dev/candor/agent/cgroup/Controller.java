package dev.candor.agent.cgroup;

import java.util.Locale;

/** What one folder of a cgroup can do. In v2 all share a folder; in v1 each may have its own. */
public enum Controller {
  /** Any v2 cgroup: it can be killed whole, and counts cpu time. */
  UNIFIED,
  MEMORY_V2,
  CPU_V2,
  PIDS_V2,
  MEMORY_V1,
  CPU_V1,
  PIDS_V1,
  CPUACCT_V1,
  /** No controller of the kernel's: the cgroup takes a {@link DeviceFilter}. */
  DEVICES_V2,
  DEVICES_V1,
  CPUSET_V2,
  CPUSET_V1;

  /** As the kernel calls it. */
  String kernelName() {
    return name().toLowerCase(Locale.ROOT).replaceFirst("_v.$", "");
  }

  boolean isV1() {
    return name().endsWith("_V1");
  }
}
