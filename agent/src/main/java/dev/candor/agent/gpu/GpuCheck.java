package dev.candor.agent.gpu;

import dev.candor.agent.check.Check;
import dev.candor.agent.program.TimedProgram;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether every GPU that the node offers is still there, with no uncorrectable error. */
public final class GpuCheck implements Check {
  private static final Pattern ERRORS = Pattern.compile("[1-9]\\d*");

  /** Any other words in brackets stand for an error, such as [GPU requires reset]. */
  private static final Pattern BROKEN = Pattern.compile("\\[(?!N/A|Not Supported|Insuff)(.*)]");

  private final List<Device> devices;
  private final TimedProgram tool;

  private GpuCheck(List<Device> devices, TimedProgram tool) {
    this.devices = devices;
    this.tool = tool;
  }

  /** Empty unless the node offers a GPU that was detected. */
  public static Optional<Check> of(Gpus gpus, Duration limit) {
    return gpus.tool()
        .filter(_ -> !gpus.detected().isEmpty())
        .map(program -> new GpuCheck(gpus.detected(), new TimedProgram(program, limit)));
  }

  @Override
  public boolean applies() {
    return true;
  }

  @Override
  public Optional<String> run() throws InterruptedException {
    TimedProgram.Answer answer =
        tool.run(
            Map.of(),
            "--query-gpu=uuid,ecc.errors.uncorrected.volatile.total",
            "--format=csv,noheader,nounits");
    // It may fail over a GPU that the node does not offer, and still tell of the others.
    for (Device device : devices) {
      Optional<String> fault = judge(device, answer);
      if (fault.isPresent()) {
        return fault;
      }
    }
    if (devices.stream().noneMatch(Device::isInstance)) {
      return Optional.empty();
    }
    TimedProgram.Answer listing = tool.run(Map.of(), "-L");
    return devices.stream()
        .filter(device -> !listing.stdout().contains(device.uuid()))
        .findFirst()
        .map(device -> missing(device, listing));
  }

  private static Optional<String> judge(Device device, TimedProgram.Answer answer) {
    String line =
        answer.stdout().lines().filter(each -> each.contains(device.card())).findFirst().orElse("");
    if (line.isEmpty()) {
      return Optional.of(missing(device, answer));
    }
    String value = Words.clip(line.substring(line.lastIndexOf(',') + 1).strip(), 100, "...");
    if (ERRORS.matcher(value).matches()) {
      return Optional.of(name(device) + " has uncorrectable memory errors: " + value);
    }
    return BROKEN.matcher(value).matches()
        ? Optional.of(name(device) + " reports " + Words.printable(value))
        : Optional.empty();
  }

  private static String missing(Device device, TimedProgram.Answer answer) {
    return answer.failure() == null || answer.stdout().contains("GPU-")
        ? name(device) + " has vanished"
        : "its GPUs cannot be checked, since nvidia-smi " + answer.failure();
  }

  private static String name(Device device) {
    return Words.printable("its GPU " + device.id() + " (" + device.uuid() + ")");
  }
}
