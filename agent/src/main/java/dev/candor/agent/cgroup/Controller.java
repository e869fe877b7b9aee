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
  CPUACCT_V1;

  /** As the kernel calls it. */
  String kernelName() {
    return name().toLowerCase(Locale.ROOT).replaceFirst("_v.$", "");
  }

  boolean isV1() {
    return name().endsWith("_V1");
  }
}
