package dev.candor.agent.gpu;

/**
 * A GPU.
 *
 * @param id what CUDA and a container runtime call it: its index in the order of the PCI bus
 * @param uuid empty if unknown
 * @param model empty if unknown
 */
record Device(String id, String uuid, String model) {
  static Device undetected(String id) {
    return new Device(id, "", "");
  }

  /** Whether an entry of CUDA_VISIBLE_DEVICES means this one. CUDA takes the start of a UUID. */
  boolean isCalled(String entry) {
    return entry.equals(id) || (entry.startsWith("GPU-") && uuid.startsWith(entry));
  }
}
