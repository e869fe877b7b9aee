package dev.candor.agent.gpu;

import dev.candor.agent.cgroup.DeviceNumber;
import dev.candor.agent.program.Program;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's GPUs. The scheduler numbers them from 0, whichever of the machine's they are. */
public final class Gpus {
  private static final Logger LOG = LoggerFactory.getLogger(Gpus.class);
  private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

  /** Without its persistence daemon, the driver takes seconds to wake each device. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Gpus NONE = new Gpus(List.of(), List.of(), Optional.empty());

  private final List<Device> devices;

  private final List<DeviceNumber> allFiles;
  private final Optional<Program> tool;

  private Gpus(List<Device> devices, List<DeviceNumber> allFiles, Optional<Program> tool) {
    this.devices = devices;
    this.allFiles =
        devices.stream().anyMatch(device -> device.files().isEmpty()) ? List.of() : allFiles;
    this.tool = tool;
  }

  /**
   * Finds out what this machine has.
   *
   * @param environment the agent's own
   * @param stated what the operator says that the node offers, which wins over what is detected
   */
  public static Gpus detect(Map<String, String> environment, Resources stated) {
    return detect(environment, stated, PATIENCE, Path.of("/proc"));
  }

  static Gpus detect(
      Map<String, String> environment, Resources stated, Duration patience, Path proc) {
    long count = stated.get(Resources.GPU) / Resources.WHOLE;
    if (stated.has(Resources.GPU) && count == 0) {
      return NONE;
    }
    Optional<Program> tool = Program.find("nvidia-smi", environment);
    Inventory inventory =
        tool.map(program -> new NvidiaSmi(program, patience, proc).inventory())
            .orElse(Inventory.NONE);
    List<Device> present = inventory.devices();
    String visible = environment.get(VISIBLE);
    List<Device> devices = visible == null ? present : choose(visible, present, count > 0);
    if (count > devices.size()) {
      if (!devices.isEmpty()) {
        LOG.warn(
            "--resources offers {} where the agent can see {}; tasks get the indexes from 0 up",
            Words.count(count, "GPU"),
            devices.size());
      }
      return NONE;
    }
    return new Gpus(count > 0 ? devices.subList(0, (int) count) : devices, inventory.files(), tool);
  }

  /**
   * As in CUDA, the list ends at the first entry that names no device, unless the operator vouches
   * for it. A GPU in MIG mode stands for its instances.
   */
  private static List<Device> choose(String visible, List<Device> present, boolean vouched) {
    SequencedSet<Device> chosen = new LinkedHashSet<>();
    for (String word : visible.split(",", -1)) {
      String entry = word.strip();
      List<Device> meant = present.stream().filter(device -> device.isCalled(entry)).toList();
      if (meant.stream().map(Device::card).distinct().count() == 1) {
        chosen.addAll(meant);
      } else if (vouched && entry.matches("\\d+|(GPU|MIG)-[\\w/-]+")) {
        chosen.add(Device.undetected(entry));
      } else {
        break;
      }
    }
    return List.copyOf(chosen);
  }

  /** What was detected. */
  public Resources resources() {
    return devices.isEmpty()
        ? Resources.NONE
        : Resources.of(Map.of(Resources.GPU, devices.size() * Resources.WHOLE));
  }

  /** A job that selects a model must get it, so a node with several is {@code mixed}. */
  public Map<String, String> labels() {
    List<String> models = devices.stream().map(Device::model).distinct().toList();
    if (models.isEmpty() || models.contains("")) {
      return Map.of();
    }
    return Map.of("gpu_model", models.size() == 1 ? models.getFirst() : "mixed");
  }

  /** What nvidia-smi and a container runtime call the devices that the scheduler assigned. */
  public List<String> ids(List<Integer> assigned) {
    return devices(assigned).stream().map(Device::id).toList();
  }

  List<Device> devices(List<Integer> assigned) {
    return assigned.stream()
        .map(
            number ->
                number < devices.size()
                    ? devices.get(number)
                    : Device.undetected(number.toString()))
        .toList();
  }

  /** Those offered that nvidia-smi knows. */
  List<Device> detected() {
    return devices.stream().filter(device -> !device.uuid().isEmpty()).toList();
  }

  Optional<Program> tool() {
    return tool;
  }

  /** Whether the files of all the machine's devices are known. */
  public boolean canBeFenced() {
    return !allFiles.isEmpty();
  }

  /** What a task with these devices has no business opening. */
  public List<DeviceNumber> foreignTo(List<Integer> assigned) {
    List<DeviceNumber> foreign = new ArrayList<>(allFiles);
    devices(assigned).forEach(device -> foreign.removeAll(device.files()));
    return foreign;
  }

  /**
   * What CUDA calls these devices. It knows an instance only by its UUID, and counts only the GPUs
   * that a process may open.
   */
  public List<String> names(List<Integer> assigned, boolean fenced) {
    List<Device> given = devices(assigned);
    if (given.stream().anyMatch(Device::isInstance)) {
      return given.stream().map(each -> each.uuid().isEmpty() ? each.id() : each.uuid()).toList();
    }
    return fenced ? fromZero(given.size()) : ids(assigned);
  }

  /** What shows a process these devices and no others. */
  public Map<String, String> variables(List<Integer> assigned, boolean fenced) {
    return showing(names(assigned, fenced));
  }

  private static List<String> fromZero(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** A container holds only its own devices, and CUDA numbers those from 0. */
  public static Map<String, String> variablesInContainer(int count) {
    return showing(fromZero(count));
  }

  /** Left to itself CUDA counts the fastest device first, and nvidia-smi counts along the bus. */
  private static Map<String, String> showing(List<String> ids) {
    return ids.isEmpty()
        ? Map.of(VISIBLE, "")
        : Map.of(VISIBLE, String.join(",", ids), "CUDA_DEVICE_ORDER", "PCI_BUS_ID");
  }
}
