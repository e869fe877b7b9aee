package dev.candor.agent.gpu;

import dev.candor.agent.cgroup.DeviceNumber;
import dev.candor.agent.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The devices through which NVIDIA's driver grants each MIG instance. */
record Capabilities(int major, Map<String, Integer> minors) {
  private static final Pattern MAJOR = Pattern.compile("(?m)^ *(\\d{1,4}) nvidia-caps$");
  private static final Pattern MINOR = Pattern.compile("(?m)^(gpu\\S+)/access (\\d{1,7})$");

  /** With none, if the driver does not list them. */
  static Capabilities read(Path proc) {
    try {
      Matcher major = MAJOR.matcher(KernelFiles.read(proc + "/devices"));
      Map<String, Integer> minors = new HashMap<>();
      MINOR
          .matcher(KernelFiles.read(proc + "/driver/nvidia-caps/mig-minors"))
          .results()
          .forEach(line -> minors.put(line.group(1), Integer.valueOf(line.group(2))));
      return major.find()
          ? new Capabilities(Integer.parseInt(major.group(1)), minors)
          : new Capabilities(0, Map.of());
    } catch (IOException notListed) {
      return new Capabilities(0, Map.of());
    }
  }

  /** Of the GPU instance and of the compute instance in it; empty unless both are known. */
  List<DeviceNumber> of(int cardMinor, String gpuInstance, String computeInstance) {
    String outer = "gpu" + cardMinor + "/gi" + gpuInstance;
    Integer first = minors.get(outer);
    Integer second = minors.get(outer + "/ci" + computeInstance);
    return first == null || second == null
        ? List.of()
        : List.of(new DeviceNumber(major, first), new DeviceNumber(major, second));
  }
}
